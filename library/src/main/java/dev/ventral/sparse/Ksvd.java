package dev.ventral.sparse;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.Shape;
import dev.ventral.engine.op.Omp;
import dev.ventral.internal.io.DiskCache;
import dev.ventral.internal.sparse.Atoms;
import dev.ventral.internal.sparse.DictionaryLearner;
import dev.ventral.internal.sparse.LearnedAtoms;
import dev.ventral.internal.sparse.Objective;
import dev.ventral.internal.sparse.Samples;
import dev.ventral.job.Job;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Learns a dictionary by KSVD or, with some incoherence, by MI-KSVD (Bo, Ren and Fox 2013).
 * Immutable.
 *
 * <p>It minimises relative squared error + β × average mutual coherence, by alternating orthogonal
 * matching pursuit with an update of the atoms. An iteration can make things worse, so the result
 * is the best dictionary that any of them reached.
 *
 * <p>Signals are used as given, without centring. If nearly all their energy is a shared offset,
 * its direction becomes the first atom.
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
  private final StoppingRule rule;
  private final double incoherence;
  private final int iterations;
  private final long samples;
  private final Update update;
  private final @Nullable Array initial;

  private Ksvd(
      int atoms,
      StoppingRule rule,
      double incoherence,
      int iterations,
      long samples,
      Update update,
      @Nullable Array initial) {
    this.atoms = atoms;
    this.rule = rule;
    this.incoherence = incoherence;
    this.iterations = iterations;
    this.samples = samples;
    this.update = update;
    this.initial = initial;
  }

  /** Starts from plain KSVD: 50 parallel iterations over all signals, from randomly drawn ones. */
  public static Ksvd of(int atoms, int sparsity) {
    return of(atoms, StoppingRule.ofSparsity(sparsity));
  }

  /**
   * Does the same with any rule for the codes. Under a bound on the residual, the best dictionary
   * is the one that needs the fewest atoms for the least error.
   */
  public static Ksvd of(int atoms, StoppingRule rule) {
    checkRange("the number of atoms", atoms, 1, MAX_ATOMS);
    int sparsity = rule.sparsity().orElse(1);
    if (sparsity > Math.min(atoms, Omp.MAX_SPARSITY)) {
      throw new IllegalArgumentException(
          "sparsity %d does not fit %d atoms; choose 1 to %d"
              .formatted(sparsity, atoms, Math.min(atoms, Omp.MAX_SPARSITY)));
    }
    return new Ksvd(atoms, rule, 0, 50, Long.MAX_VALUE, Update.PARALLEL, null);
  }

  /** Sets β, the weight of coherence: 0 for KSVD, and about 0.1 for MI-KSVD. */
  public Ksvd withIncoherence(double beta) {
    checkRange("incoherence", beta, 0, 100);
    return new Ksvd(atoms, rule, beta, iterations, samples, update, initial);
  }

  /** Sets the number of iterations. */
  public Ksvd withIterations(int iterations) {
    checkRange("iterations", iterations, 1, 100_000);
    return new Ksvd(atoms, rule, incoherence, iterations, samples, update, initial);
  }

  /** Learns from at most this many signals, drawn at random. */
  public Ksvd withSamples(long samples) {
    checkRange("samples", samples, 1, Integer.MAX_VALUE);
    return new Ksvd(atoms, rule, incoherence, iterations, samples, update, initial);
  }

  /** Chooses the update. */
  public Ksvd withUpdate(Update update) {
    return new Ksvd(atoms, rule, incoherence, iterations, samples, update, initial);
  }

  /** Starts from these atoms, which are rows of any length but zero. */
  public Ksvd withInitial(Array initial) {
    return new Ksvd(atoms, rule, incoherence, iterations, samples, update, initial);
  }

  /** Learns from the rows of an array. */
  public Dictionary learn(Array signals, Job job) {
    return learn(Signals.of(signals), job);
  }

  /**
   * Learns from signals, reporting each iteration as progress. They need not fit in memory. With a
   * cache in the job, a run that was stopped goes on from its last iteration.
   */
  public Dictionary learn(Signals signals, Job job) {
    check(signals);
    int sparsity = rule.engineSparsity(atoms, signals.length());
    // A tolerance is relative to the whole signal, offset and all.
    boolean canSpareAnAtom = sparsity > 1 && initial == null && rule.tolerance() == 0;
    Optional<Offset> offset = canSpareAnAtom ? Offset.of(signals, job) : Optional.empty();
    return offset.isEmpty()
        ? learn(signals, atoms, sparsity, job)
        : offset
            .get()
            .restoredTo(learn(offset.get().removedFrom(signals), atoms - 1, sparsity - 1, job));
  }

  private Dictionary learn(Signals signals, int count, int sparsity, Job job) {
    Optional<DiskCache> cache = job.cache().map(DiskCache::new);
    SignalLoader loader = new SignalLoader(signals, samples, job);
    try (Engine engine = job.openEngine();
        Samples drawn = loader.load(engine)) {
      if (drawn.energy() == 0) {
        throw new IllegalArgumentException("every signal is zero, so there is nothing to learn");
      }
      float maxError = (float) loader.scaled(rule.maxError());
      Objective objective =
          new Objective(sparsity, incoherence, 0, (float) rule.tolerance(), maxError);
      Checkpoints checkpoints =
          new Checkpoints(
              cache,
              iterations,
              List.of(
                  loader.digests(),
                  initial == null ? count : initial,
                  List.of(sparsity, rule.tolerance(), maxError, incoherence, update),
                  job.seed(),
                  engine.fingerprint()));
      DictionaryLearner learner =
          update == Update.PARALLEL
              ? DictionaryLearner.parallel(drawn, objective, job)
              : DictionaryLearner.sequential(drawn, objective, job);
      LearnedAtoms start =
          checkpoints
              .resume()
              .orElseGet(() -> LearnedAtoms.startingFrom(start(drawn, count, maxError, job)));
      LearnedAtoms learned = learner.learn("learning atoms", start, iterations, checkpoints::save);
      return new Dictionary(
          learned.best(),
          learned.history().stream()
              .map(
                  step -> new Dictionary.Iteration(step.error(), step.coherence(), step.replaced()))
              .toList());
    }
  }

  private Array start(Samples drawn, int count, double maxError, Job job) {
    if (initial != null) {
      return Atoms.unit(initial);
    }
    Array start = Atoms.drawn(drawn, count, maxError * maxError, job.random("atoms", 0));
    // With codes held fixed, atoms part slowly; starting apart reaches a lower objective sooner.
    return incoherence > 0 ? Atoms.spread(start, drawn.scope()) : start;
  }

  private void check(Signals signals) {
    long used = Math.min(samples, signals.count());
    int sparsity = rule.sparsity().orElse(1);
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

  private static void checkRange(String name, Number value, long min, long max) {
    if (!(value.doubleValue() >= min && value.doubleValue() <= max)) {
      throw new IllegalArgumentException(
          "%s must be from %d to %d, not %s".formatted(name, min, max, value));
    }
  }
}
