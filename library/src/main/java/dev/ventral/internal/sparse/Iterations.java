package dev.ventral.internal.sparse;

import dev.ventral.engine.Array;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.MatMul;
import dev.ventral.job.Job;
import dev.ventral.job.Progress;
import dev.ventral.sparse.Dictionary;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/**
 * Alternates coding and atom updates, wherever the coding happens.
 *
 * @param updates starts an update for a number of atoms
 * @param coding codes every sample with some atoms, shows the codes to an update, and returns each
 *     sample's squared error
 */
record Iterations<U extends AtomUpdate>(
    Scope scope,
    SampleRows samples,
    Objective objective,
    IntFunction<U> updates,
    BiFunction<Array, U, float[]> coding) {

  Dictionary run(
      String stage, Dictionary start, int iterations, Job job, Consumer<Dictionary> observer) {
    Dictionary state = start;
    job.report(stage, state.history().size(), iterations);
    while (state.history().size() < iterations) {
      state = iterate(state, state.history().size() + 1 < iterations);
      observer.accept(state);
      Dictionary.Iteration last = state.history().get(state.history().size() - 1);
      String detail =
          String.format(
              Locale.ROOT,
              "error %.4f, coherence %.4f, replaced %d",
              last.error(),
              last.coherence(),
              last.replaced());
      job.report(new Progress(stage, state.history().size(), iterations, detail));
    }
    return state;
  }

  /** Returns the summed errors as a share of the samples' energy. */
  double relative(float[] errors) {
    double sum = 0;
    for (float error : errors) {
      sum += error;
    }
    return samples.energy() == 0 ? 0 : sum / samples.energy();
  }

  private Dictionary iterate(Dictionary state, boolean replaceDead) {
    int count = state.atoms().shape().rows();
    try (Workspace work = new Workspace(scope);
        U update = updates.apply(count)) {
      float[] errors = coding.apply(state.atoms(), update);
      Tensor improved =
          work.hold(update.improve(state.atoms(), objective.penalty(samples.energy(), count)));
      Array gram = work.apply(MatMul.ROWS_BY_ROWS, improved, improved).read(0);
      Array atoms = improved.read(0);
      int replaced =
          replaceDead
              ? DeadAtoms.replace(atoms, gram, update.users(), errors, objective.floor(), samples)
              : 0;
      List<Dictionary.Iteration> history = new ArrayList<>(state.history());
      history.add(new Dictionary.Iteration(relative(errors), Atoms.coherence(gram), replaced));
      return new Dictionary(atoms, history);
    }
  }
}
