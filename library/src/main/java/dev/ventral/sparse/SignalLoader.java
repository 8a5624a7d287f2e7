package dev.ventral.sparse;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.ResidentArray;
import dev.ventral.engine.Shape;
import dev.ventral.internal.io.Digest;
import dev.ventral.internal.io.HeapBudget;
import dev.ventral.internal.job.Tasks;
import dev.ventral.internal.sparse.Samples;
import dev.ventral.job.Job;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.random.RandomGenerator;

/** Reads a random subset of some signals, in order, on all of a job's threads. */
final class SignalLoader {
  private static final String STAGE = "loading signals";

  /** Largest values from 2 to the first of these powers up to the second need no scaling. */
  private static final int LEAST_EXPONENT = -10;

  private static final int MOST_EXPONENT = 20;

  private final Signals signals;
  private final Job job;
  private final List<Chunk> chunks;
  private final List<BitSet> chosen = new ArrayList<>();
  private final List<String> digests = new ArrayList<>();
  private int shift;

  /** A chunk's chosen rows, and the binary exponent of the largest value in all its rows. */
  private record Loaded(ResidentArray rows, int exponent, String digest) {}

  /** Draws at most {@code most} of the signals. */
  SignalLoader(Signals signals, long most, Job job) {
    this.signals = signals;
    this.job = job;
    this.chunks = Chunk.covering(signals);
    RandomGenerator random = job.random("samples", 0);
    long count = signals.count();
    long wanted = Math.min(most, count);
    for (Chunk chunk : chunks) {
      BitSet rows = new BitSet();
      for (long row = chunk.from(); row < chunk.to(); row++) {
        if (random.nextLong(count - row) < wanted) {
          rows.set((int) (row - chunk.from()));
          wanted--;
        }
      }
      chosen.add(rows);
    }
  }

  /**
   * Returns the drawn signals. If their squares could overflow or vanish, they are read again and
   * divided by a power of two, which is exact and changes no atom.
   */
  Samples load(Engine engine) {
    Samples samples = new Samples(engine, job);
    int exponent = fill(samples);
    if (exponent < LEAST_EXPONENT || exponent > MOST_EXPONENT) {
      samples.close();
      samples = new Samples(engine, job);
      shift = exponent;
      fill(samples);
    }
    return samples;
  }

  /** Returns what a length among the signals has become among the loaded ones. */
  double scaled(double length) {
    return Math.scalb(length, -shift);
  }

  /** Returns what identifies the loaded signals, if the job has a cache. */
  List<String> digests() {
    return digests;
  }

  /** Adds every chunk, and returns the largest exponent. A failure closes the samples. */
  private int fill(Samples samples) {
    digests.clear();
    // A thread holds its chunk as it was read, and at most one copy.
    long bytesEach = 2L * Float.BYTES * signals.length() * Samples.rowsPerChunk(signals.length());
    int atOnce = (int) Math.max(1, Math.min(job.threads(), HeapBudget.limit() / 2 / bytesEach));
    int exponent = Float.MIN_EXPONENT - 1;
    try {
      job.report(STAGE, 0, signals.count());
      for (int next = 0; next < chunks.size(); next += atOnce) {
        int first = next;
        int count = Math.min(atOnce, chunks.size() - first);
        for (Loaded loaded : Tasks.map(job, count, i -> loadChunk(first + i, samples))) {
          samples.add(loaded.rows);
          exponent = Math.max(exponent, loaded.exponent);
          digests.add(loaded.digest);
        }
        job.report(STAGE, chunks.get(first + count - 1).to(), signals.count());
      }
      return exponent;
    } catch (RuntimeException e) {
      samples.close();
      throw e;
    }
  }

  private Loaded loadChunk(int index, Samples samples) {
    Chunk chunk = chunks.get(index);
    Array rows = read(chunk);
    int exponent = Arrays.stream(chunk.exponents(rows, "signals")).max().orElseThrow();
    Array selected = select(rows, chosen.get(index), shift);
    String digest = job.cache().isPresent() ? Digest.of(selected) : "";
    return new Loaded(samples.hold(selected), exponent, digest);
  }

  private Array read(Chunk chunk) {
    if (signals.isThreadSafe()) {
      return chunk.read(signals);
    }
    synchronized (this) {
      // Copied, in case the next read reuses the array.
      Array rows = chunk.read(signals);
      return rows.rows(0, rows.shape().rows());
    }
  }

  private static Array select(Array rows, BitSet chosen, int shift) {
    if (shift == 0 && chosen.cardinality() == rows.shape().rows()) {
      return rows;
    }
    int length = rows.shape().columns();
    double scale = Math.scalb(1.0, -shift);
    Array selected = Array.zeros(Shape.of(chosen.cardinality(), length));
    float[] from = rows.data();
    float[] to = selected.data();
    for (int row = chosen.nextSetBit(0), at = 0; row >= 0; row = chosen.nextSetBit(row + 1)) {
      for (int i = row * length; i < (row + 1) * length; i++) {
        to[at++] = (float) (from[i] * scale);
      }
    }
    return selected;
  }
}
