package dev.ventral.sparse;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.SparseArray;
import dev.ventral.engine.op.Omp;
import dev.ventral.internal.io.HeapBudget;
import dev.ventral.internal.job.Background;
import dev.ventral.internal.sparse.Atoms;
import dev.ventral.internal.sparse.Float64Atoms;
import dev.ventral.internal.sparse.Samples;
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
 *
 * <p>The engine works in float32. Codes that stop short are checked, and if need be finished, in
 * float64 on the host, so a bound on the residual holds for the coefficients that are returned.
 */
public final class SparseCoder implements AutoCloseable {
  /** Signals beyond 2 to this power, or its inverse, have squares that float32 cannot sum. */
  private static final int SAFE_EXPONENT = 30;

  /** Loosens an engine's bounds, so that its rounding costs no atom where a residual is on one. */
  private static final double SLACK = 1.0001;

  private final Job job;
  private final Shape dictionary;
  private final Float64Atoms atoms;
  private final CodeRefiner refiner;

  /** The power of two that brings an extreme absolute bound, and the signals with it, near 1. */
  private final int boundShift;

  private final boolean hasMaxError;
  private final Engine engine;
  private final Plan plan;
  private final Background background = new Background();

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Loaded(Chunk chunk, Array signals, int[] shifts) {}

  private record Coded(Chunk chunk, SparseArray codes) {}

  private SparseCoder(Array atoms, StoppingRule rule, Job job) {
    this.job = job;
    this.dictionary = atoms.shape();
    this.atoms = new Float64Atoms(atoms);
    this.refiner = new CodeRefiner(this.atoms, dictionary, rule);
    this.hasMaxError = rule.maxError() > 0;
    this.boundShift = hasMaxError ? shiftFor(Math.getExponent(rule.maxError())) : 0;
    double tolerance = Math.max(CodeRefiner.FINEST_ON_ENGINE, SLACK * rule.tolerance());
    Omp op =
        Omp.ofRows(Atoms.unit(atoms), rule.engineSparsity(dictionary.rows(), dictionary.columns()))
            .withTolerance(rule.boundsResidual() ? (float) Math.min(1, tolerance) : 0)
            .withMaxError((float) (SLACK * Math.scalb(rule.maxError(), -boundShift)));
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
    return open(atoms, StoppingRule.ofSparsity(sparsity).withTolerance(tolerance), job);
  }

  /**
   * Prepares atoms {@code [m, length]} for coding until a rule is met. Coding refuses a bound that
   * only the rounding of float32 coefficients keeps from being met.
   */
  public static SparseCoder open(Array atoms, StoppingRule rule, Job job) {
    new Chunk(0, atoms.shape().rows()).exponents(atoms, "atoms");
    return new SparseCoder(atoms, rule, job);
  }

  /** Returns the name of the engine that does the work. */
  public String engine() {
    return engine.name();
  }

  /** Returns the codes {@code [n, m]} of signals {@code [n, length]}. */
  public SparseArray encode(Array signals) {
    List<SparseArray> chunks = encodeInOnePass(Signals.of(signals)).toList();
    return chunks.isEmpty()
        ? Array.zeros(Shape.of(0, dictionary.rows())).sparse()
        : HostArray.stack(chunks).sparse();
  }

  /** Checks all the signals, then codes them a chunk at a time as the stream is consumed. */
  public Stream<SparseArray> encode(Signals signals) {
    checkLength(signals);
    job.report("checking signals", 0, signals.count());
    for (Chunk chunk : Chunk.covering(signals)) {
      shifts(chunk, chunk.read(signals));
      job.report("checking signals", chunk.to(), signals.count());
    }
    return encodeInOnePass(signals);
  }

  /**
   * Reads the signals only once, so a bad value is refused when the stream reaches its chunk. With
   * several threads and {@linkplain Signals#isThreadSafe thread-safe} signals, it works up to two
   * chunks ahead of the stream's consumer.
   */
  public Stream<SparseArray> encodeInOnePass(Signals signals) {
    checkLength(signals);
    job.report("coding signals", 0, signals.count());
    List<Chunk> chunks = Chunk.covering(signals);
    boolean overlap = chunks.size() > 1 && canOverlap(signals);
    Stream<Loaded> loaded = chunks.stream().map(chunk -> load(chunk, signals));
    Stream<Coded> coded = (overlap ? background.oneAhead(loaded) : loaded).map(this::code);
    return (overlap ? background.oneAhead(coded) : coded)
        .map(
            done -> {
              job.report("coding signals", done.chunk.to(), signals.count());
              return done.codes;
            });
  }

  @Override
  public void close() {
    background.close();
    engine.close();
  }

  /** Returns whether one chunk may be read, and another consumed, while a third is coded. */
  private boolean canOverlap(Signals signals) {
    long bytesEach = (long) Float.BYTES * signals.length() * Samples.rowsPerChunk(signals.length());
    // A code takes at most twice the bytes of its signal.
    return job.threads() > 1 && signals.isThreadSafe() && 3 * bytesEach <= HeapBudget.lookAhead();
  }

  private Loaded load(Chunk chunk, Signals signals) {
    Array rows = chunk.read(signals);
    return new Loaded(chunk, rows, shifts(chunk, rows));
  }

  private Coded code(Loaded loaded) {
    return new Coded(loaded.chunk, code(loaded.chunk, loaded.signals, loaded.shifts));
  }

  private SparseArray code(Chunk chunk, Array signals, int[] shifts) {
    SparseArray codes;
    try (Scope scope = engine.newScope()) {
      codes = scope.apply(plan, scope.upload(shifted(signals, shifts))).readSparse(0);
    }
    int[] starts = codes.starts();
    int[] columns = codes.columns();
    float[] weights = codes.values();
    for (int row = 0; row < signals.shape().rows(); row++) {
      double scale = shifts.length == 0 ? 1 : Math.scalb(1.0, shifts[row]);
      for (int entry = starts[row]; entry < starts[row + 1]; entry++) {
        weights[entry] = (float) (weights[entry] * scale / atoms.norm(columns[entry]));
      }
    }
    return refiner.refine(chunk, signals, codes, job);
  }

  /** Returns the power of two that each signal is divided by, or none if no signal needs one. */
  private int[] shifts(Chunk chunk, Array signals) {
    if (boundShift == 0 && Chunk.isModerate(signals, SAFE_EXPONENT)) {
      return new int[0];
    }
    int[] shifts = chunk.exponents(signals, "signals");
    Arrays.setAll(shifts, row -> shiftOfSignal(shifts[row]));
    return shifts;
  }

  /**
   * A signal keeps its size beside an absolute bound, unless its squares would overflow. The engine
   * then stops too soon, which the refiner makes up for.
   */
  private int shiftOfSignal(int exponent) {
    if (!hasMaxError) {
      return shiftFor(exponent);
    }
    return Math.max(boundShift, exponent - SAFE_EXPONENT);
  }

  private static int shiftFor(int exponent) {
    return Math.abs(exponent) > SAFE_EXPONENT ? exponent : 0;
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
