package dev.ventral.internal.sparse;

import dev.ventral.engine.Array;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Omp;
import dev.ventral.job.Job;
import dev.ventral.job.Progress;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/**
 * Alternates coding and atom updates, and keeps the best atoms that it meets.
 *
 * <p>The atoms never leave the samples' engine: an iteration reads only a few numbers for each.
 */
public final class DictionaryLearner {
  private final SampleRows samples;
  private final Scope scope;
  private final Objective objective;
  private final Job job;
  private final IntFunction<AtomUpdate> updates;

  private DictionaryLearner(
      SampleRows samples, Objective objective, Job job, IntFunction<AtomUpdate> updates) {
    this.samples = samples;
    this.scope = samples.scope();
    this.objective = objective;
    this.job = job;
    this.updates = updates;
  }

  /** Returns a learner that moves all atoms at once. */
  public static DictionaryLearner parallel(SampleRows samples, Objective objective, Job job) {
    return new DictionaryLearner(samples, objective, job, atoms -> new ParallelUpdate());
  }

  /** Returns a learner that refits one atom after another, in the heap. */
  public static DictionaryLearner sequential(Samples samples, Objective objective, Job job) {
    SequentialUpdate.requireHeap(samples);
    return new DictionaryLearner(samples, objective, job, SequentialUpdate::new);
  }

  /**
   * Iterates until the history is as long as asked.
   *
   * @param observer is offered the state after each iteration; taking it downloads the atoms
   */
  public LearnedAtoms learn(
      String stage, LearnedAtoms start, int iterations, Consumer<Supplier<LearnedAtoms>> observer) {
    job.report(stage, start.history().size(), iterations);
    if (start.history().size() >= iterations) {
      return start;
    }
    try (Run run = new Run(start)) {
      while (run.history.size() < iterations) {
        LearnedAtoms.Step step = run.iterate(run.history.size() + 1 == iterations);
        observer.accept(run::read);
        String detail =
            String.format(
                Locale.ROOT,
                "error %.4f, coherence %.4f, replaced %d"
                    + (objective.boundsResidual() ? ", last codes %.2f atoms long" : ""),
                step.error(),
                step.coherence(),
                step.replaced(),
                run.codeLength);
        job.report(new Progress(stage, run.history.size(), iterations, detail));
      }
      return run.read();
    }
  }

  /**
   * Returns the squared error of coding the samples with some atoms, as a share of their energy.
   */
  public double error(Array atoms) {
    try (Tensor uploaded = scope.upload(atoms);
        CodingPass pass = CodingPass.ofErrors(scope)) {
      samples.code(objective.coding(atoms), uploaded, pass);
      return relativeError(pass);
    }
  }

  private double relativeError(CodingPass pass) {
    return pass.readTotalError() / samples.energy();
  }

  /** Atoms that have coded every sample, and the update that watched them do so. */
  private record Coded(AtomSet atoms, CodingPass pass, AtomUpdate update) {}

  /** The relative squared error and the coherence of some atoms, and the whole objective. */
  private record Score(float error, float coherence, float value) {}

  /** The state of one run, on the engine. */
  private final class Run implements AutoCloseable {
    private final Omp coding;
    private final List<LearnedAtoms.Step> history;
    private Coded latest;

    /** The atoms of {@link #latest}, or else a tensor that this run owns. */
    private Tensor best;

    private Score bestScore;

    /** The mean number of atoms in the latest codes, if they stop at a bound. */
    private double codeLength;

    Run(LearnedAtoms start) {
      coding = objective.coding(start.latest());
      history = new ArrayList<>(start.history());
      latest = code(AtomSet.of(scope, scope.upload(start.latest())), false);
      best = history.isEmpty() ? latest.atoms.atoms() : scope.upload(start.best());
      if (history.isEmpty()) {
        bestScore = score(latest);
        if (objective.boundsResidual() && codeLength == 0) {
          throw new IllegalArgumentException(
              "no signal needs an atom to be within the bound, so there is nothing to learn; lower the max error or the tolerance");
        }
      } else {
        LearnedAtoms.Step step = history.get(history.size() - 1);
        bestScore = new Score(step.error(), step.coherence(), start.objective());
      }
    }

    LearnedAtoms.Step iterate(boolean last) {
      double penalty = objective.penalty(samples.energy(), latest.atoms.count());
      AtomSet next = AtomSet.of(scope, latest.update.improve(latest.atoms, latest.pass, penalty));
      // A sample needs later iterations to become a good atom.
      DeadAtoms dead =
          last ? DeadAtoms.NONE : DeadAtoms.among(next, latest.pass, samples, objective.floor());
      if (dead.count() > 0) {
        try (AtomSet updated = next) {
          next = AtomSet.of(scope, dead.replacedIn(updated, samples));
        }
      }
      releaseLatest();
      latest = code(next, last);
      Score score = score(latest);
      if (score.value <= bestScore.value) {
        best.close();
        best = next.atoms();
        bestScore = score;
      }
      history.add(new LearnedAtoms.Step(bestScore.error(), bestScore.coherence(), dead.count()));
      return history.get(history.size() - 1);
    }

    LearnedAtoms read() {
      Array atoms = best.read(0);
      return new LearnedAtoms(
          atoms, bestScore.value, isLatestBest() ? atoms : latest.atoms.atoms().read(0), history);
    }

    @Override
    public void close() {
      releaseLatest();
      best.close();
    }

    private Coded code(AtomSet atoms, boolean last) {
      AtomUpdate update = updates.apply(atoms.count());
      CodingPass pass =
          last && !objective.boundsResidual()
              ? CodingPass.ofErrors(scope)
              : CodingPass.ofStatistics(scope, update::observe);
      samples.code(coding, atoms.atoms(), pass);
      return new Coded(atoms, pass, update);
    }

    private Score score(Coded coded) {
      double error = relativeError(coded.pass);
      double coherence = coded.atoms.readCoherence();
      if (objective.boundsResidual()) {
        codeLength = Atoms.sum(coded.pass.users().read(0)) / samples.count();
      }
      double value =
          error
              + objective.incoherence() * coherence
              + objective.atomCost(samples, coded.atoms.count()) * codeLength;
      return new Score((float) error, (float) coherence, (float) value);
    }

    private boolean isLatestBest() {
      return best.equals(latest.atoms.atoms());
    }

    private void releaseLatest() {
      latest.pass.close();
      latest.atoms.gram().close();
      if (!isLatestBest()) {
        latest.atoms.atoms().close();
      }
    }
  }
}
