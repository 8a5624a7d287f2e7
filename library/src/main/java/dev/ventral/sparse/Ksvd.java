package dev.ventral.sparse;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.Shape;
import dev.ventral.engine.op.Omp;
import dev.ventral.internal.sparse.Atoms;
import dev.ventral.internal.sparse.DictionaryLearner;
import dev.ventral.internal.sparse.Objective;
import dev.ventral.internal.sparse.Samples;
import dev.ventral.job.Job;
import java.util.Arrays;
import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Learns a dictionary by KSVD or, with some incoherence, by MI-KSVD (Bo, Ren and Fox 2013).
 * Immutable.
 *
 * <p>It minimises relative squared error + β × average mutual coherence, by alternating orthogonal
 * matching pursuit with an update of the atoms. Signals are used as given, without centring.
 */
public final class Ksvd {
  private static final int MAX_ATOMS = 32_768;

  /** How atoms are updated once the signals are coded. */
  public enum Update {
    /** All atoms at once, by matrix products on the engine. */
    PARALLEL,
    /** One atom after another, as published. Slower, and it holds every residual in memory. */
    SEQUENTIAL
  }

  private final int atoms;
  private final int sparsity;
  private final double incoherence;
  private final int iterations;
  private final long samples;
  private final Update update;
  private final @Nullable Array initial;

  private Ksvd(
      int atoms,
      int sparsity,
      double incoherence,
      int iterations,
      long samples,
      Update update,
      @Nullable Array initial) {
    this.atoms = atoms;
    this.sparsity = sparsity;
    this.incoherence = incoherence;
    this.iterations = iterations;
    this.samples = samples;
    this.update = update;
    this.initial = initial;
  }

  /** Starts from plain KSVD: 50 parallel iterations over all signals, from randomly drawn ones. */
  public static Ksvd of(int atoms, int sparsity) {
    checkRange("the number of atoms", atoms, 1, MAX_ATOMS);
    if (sparsity < 1 || sparsity > Math.min(atoms, Omp.MAX_SPARSITY)) {
      throw new IllegalArgumentException(
          "sparsity %d does not fit %d atoms; choose 1 to %d"
              .formatted(sparsity, atoms, Math.min(atoms, Omp.MAX_SPARSITY)));
    }
    return new Ksvd(atoms, sparsity, 0, 50, Long.MAX_VALUE, Update.PARALLEL, null);
  }

  /** Sets β, the weight of coherence: 0 for KSVD, and about 0.1 for MI-KSVD. */
  public Ksvd withIncoherence(double beta) {
    checkRange("incoherence", beta, 0, 100);
    return new Ksvd(atoms, sparsity, beta, iterations, samples, update, initial);
  }

  /** Sets the number of iterations. */
  public Ksvd withIterations(int iterations) {
    checkRange("iterations", iterations, 1, 100_000);
    return new Ksvd(atoms, sparsity, incoherence, iterations, samples, update, initial);
  }

  /** Learns from at most this many signals, drawn at random. */
  public Ksvd withSamples(long samples) {
    checkRange("samples", samples, 1, Integer.MAX_VALUE);
    return new Ksvd(atoms, sparsity, incoherence, iterations, samples, update, initial);
  }

  /** Chooses the update. */
  public Ksvd withUpdate(Update update) {
    return new Ksvd(atoms, sparsity, incoherence, iterations, samples, update, initial);
  }

  /** Starts from these atoms, which are rows of any length but zero. */
  public Ksvd withInitial(Array initial) {
    return new Ksvd(atoms, sparsity, incoherence, iterations, samples, update, initial);
  }

  /** Learns from the rows of an array. */
  public Dictionary learn(Array signals, Job job) {
    return learn(Signals.of(signals), job);
  }

  /** Learns from signals, reporting each iteration as progress. They need not fit in memory. */
  public Dictionary learn(Signals signals, Job job) {
    check(signals);
    try (Engine engine = job.openEngine();
        Samples drawn = new Samples(signals.length(), job)) {
      draw(signals, drawn, job);
      if (drawn.energy() == 0) {
        throw new IllegalArgumentException("every signal is zero, so there is nothing to learn");
      }
      Array start = start(drawn, engine, job);
      Objective objective = new Objective(sparsity, incoherence, 0);
      try (DictionaryLearner learner =
          new DictionaryLearner(engine, drawn, objective, update, job)) {
        return learner.learn(
            "learning atoms", new Dictionary(start, List.of()), iterations, state -> {});
      }
    }
  }

  private Array start(Samples drawn, Engine engine, Job job) {
    if (initial != null) {
      return Atoms.unit(initial);
    }
    Array start = Atoms.drawn(drawn, atoms, 0, job.random("atoms", 0));
    // With codes held fixed, atoms part slowly; starting apart reaches a lower objective sooner.
    return incoherence > 0 ? Atoms.spread(start, engine) : start;
  }

  private void check(Signals signals) {
    long used = Math.min(samples, signals.count());
    if (sparsity > signals.length()) {
      throw new IllegalArgumentException(
          "sparsity %d does not fit signals of length %d; choose 1 to %2$d"
              .formatted(sparsity, signals.length()));
    }
    if (used < atoms && initial == null) {
      boolean transposed = signals.count() < atoms && signals.length() >= atoms;
      throw new IllegalArgumentException(
          "%d signals of length %d are too few for %d atoms; %s"
              .formatted(
                  used,
                  signals.length(),
                  atoms,
                  transposed
                      ? "if the matrix is transposed, give one signal a row"
                      : "give more signals or fewer atoms"));
    }
    if (initial != null) {
      Shape needed = Shape.of(atoms, signals.length());
      if (!initial.shape().equals(needed)) {
        boolean transposed = initial.shape().equals(Shape.of(signals.length(), atoms));
        throw new IllegalArgumentException(
            "the initial atoms have shape %s, not %s; %sgive one atom a row"
                .formatted(initial.shape(), needed, transposed ? "they look transposed: " : ""));
      }
      new Chunk(0, atoms).exponents(initial, "initial atoms");
      if (Arrays.stream(Atoms.norms(initial)).anyMatch(norm -> norm == 0)) {
        throw new IllegalArgumentException("an initial atom is zero; give every atom a direction");
      }
    }
  }

  /** Copies a random subset in order, scaled by a power of two so that no square underflows. */
  private void draw(Signals signals, Samples drawn, Job job) {
    List<Chunk> chunks = Chunk.covering(signals);
    int exponent =
        chunks.stream()
            .flatMapToInt(chunk -> Arrays.stream(chunk.exponents(chunk.read(signals), "signals")))
            .max()
            .orElse(0);
    double scale = Math.scalb(1.0, -exponent);
    RandomGenerator random = job.random("samples", 0);
    long wanted = Math.min(samples, signals.count());
    int length = signals.length();
    for (Chunk chunk : chunks) {
      job.checkCancelled();
      float[] rows = chunk.read(signals).data();
      float[] kept = new float[rows.length];
      int count = 0;
      for (int row = 0; row < chunk.to() - chunk.from(); row++) {
        if (random.nextLong(signals.count() - chunk.from() - row) < wanted) {
          for (int i = 0; i < length; i++) {
            kept[count * length + i] = (float) (rows[row * length + i] * scale);
          }
          count++;
          wanted--;
        }
      }
      drawn.add(
          Array.of(
              Shape.of(count, length),
              kept.length == count * length ? kept : Arrays.copyOf(kept, count * length)));
    }
  }

  private static void checkRange(String name, Number value, long min, long max) {
    if (!(value.doubleValue() >= min && value.doubleValue() <= max)) {
      throw new IllegalArgumentException(
          "%s must be from %d to %d, not %s".formatted(name, min, max, value));
    }
  }
}
