package dev.ventral.sparse;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.SparseArray;
import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.Omp;
import dev.ventral.engine.op.Window;
import dev.ventral.internal.sparse.Atoms;
import dev.ventral.job.Job;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * Codes signals with a few atoms each, by batch orthogonal matching pursuit. Thread-safe.
 *
 * <p>Atoms and signals are rows. Atoms of any length are chosen by their direction, and the
 * coefficients suit the atoms as given: {@code codes × atoms} approximates the signals. A zero
 * signal gets an empty code, and a code stops short when nothing is left to explain.
 */
public final class SparseCoder implements AutoCloseable {
  /** Signals beyond 2 to this power, or its inverse, have squares that float32 cannot sum. */
  private static final int SAFE_EXPONENT = 30;

  private final Job job;
  private final Shape dictionary;
  private final double[] norms;
  private final Engine engine;
  private final Plan plan;

  private SparseCoder(Omp op, double[] norms, Job job) {
    this.job = job;
    this.dictionary = op.atoms().shape();
    this.norms = norms;
    this.engine = job.openEngine();
    try {
      this.plan = engine.prepare(op);
    } catch (RuntimeException e) {
      engine.close();
      throw e;
    }
  }

  /** Prepares atoms for coding with exactly the given sparsity, on the best engine. */
  public static SparseCoder open(Array atoms, int sparsity) {
    return open(atoms, sparsity, 0, Job.defaults());
  }

  /**
   * Prepares atoms for coding.
   *
   * @param atoms {@code [m, length]}
   * @param sparsity the most atoms in a code
   * @param tolerance a code is finished once ‖residual‖ ≤ tolerance × ‖signal‖; 0 for never
   */
  public static SparseCoder open(Array atoms, int sparsity, double tolerance, Job job) {
    new Chunk(0, atoms.shape().rows()).exponents(atoms, "atoms");
    Omp op =
        new Omp(Atoms.unit(atoms), Window.POINT, Conditioning.NONE, sparsity, (float) tolerance, 0);
    return new SparseCoder(op, Atoms.norms(atoms), job);
  }

  /** Returns the name of the engine that does the work. */
  public String engine() {
    return engine.name();
  }

  /** Returns the codes {@code [n, m]} of signals {@code [n, length]}. */
  public SparseArray encode(Array signals) {
    List<SparseArray> chunks = codes(Signals.of(signals)).toList();
    return chunks.isEmpty()
        ? Array.zeros(Shape.of(0, dictionary.rows())).sparse()
        : HostArray.stack(chunks).sparse();
  }

  /** Checks all the signals, then codes them a chunk at a time as the stream is consumed. */
  public Stream<SparseArray> encode(Signals signals) {
    Stream<SparseArray> codes = codes(signals);
    Chunk.covering(signals).forEach(chunk -> chunk.exponents(chunk.read(signals), "signals"));
    return codes;
  }

  @Override
  public void close() {
    engine.close();
  }

  private Stream<SparseArray> codes(Signals signals) {
    checkLength(signals);
    job.report("coding signals", 0, signals.count());
    return Chunk.covering(signals).stream()
        .map(
            chunk -> {
              SparseArray codes = code(chunk, chunk.read(signals));
              job.report("coding signals", chunk.to(), signals.count());
              return codes;
            });
  }

  private SparseArray code(Chunk chunk, Array signals) {
    int[] shifts = chunk.exponents(signals, "signals");
    Arrays.setAll(shifts, row -> Math.abs(shifts[row]) > SAFE_EXPONENT ? shifts[row] : 0);
    SparseArray codes;
    try (Scope scope = engine.newScope()) {
      codes = scope.apply(plan, scope.upload(shifted(signals, shifts))).readSparse(0);
    }
    int[] starts = codes.starts();
    int[] atoms = codes.columns();
    float[] weights = codes.values();
    for (int row = 0; row < shifts.length; row++) {
      double scale = shifts[row] == 0 ? 1 : Math.scalb(1.0, shifts[row]);
      for (int entry = starts[row]; entry < starts[row + 1]; entry++) {
        weights[entry] = (float) (weights[entry] * scale / norms[atoms[entry]]);
      }
    }
    return codes;
  }

  /** Divides rows by powers of two, which is exact and changes no choice of atom. */
  private static Array shifted(Array signals, int[] shifts) {
    if (Arrays.stream(shifts).allMatch(shift -> shift == 0)) {
      return signals;
    }
    int length = signals.shape().columns();
    float[] data = signals.data().clone();
    for (int row = 0; row < shifts.length; row++) {
      for (int at = row * length; shifts[row] != 0 && at < (row + 1) * length; at++) {
        data[at] = Math.scalb(data[at], -shifts[row]);
      }
    }
    return Array.of(signals.shape(), data);
  }

  private void checkLength(Signals signals) {
    if (signals.length() == dictionary.columns()) {
      return;
    }
    String remedy = "atoms and signals are rows, of one length";
    if (signals.length() == dictionary.rows()) {
      remedy = "the dictionary looks transposed: give one atom a row";
    } else if (signals.count() == dictionary.columns()) {
      remedy = "the signals look transposed: give one signal a row";
    } else if (signals.count() == dictionary.rows()) {
      remedy = "both matrices look transposed: give one atom, and one signal, a row";
    }
    throw new IllegalArgumentException(
        "%d atoms of length %d cannot code %d signals of length %d; %s"
            .formatted(
                dictionary.rows(),
                dictionary.columns(),
                signals.count(),
                signals.length(),
                remedy));
  }
}
