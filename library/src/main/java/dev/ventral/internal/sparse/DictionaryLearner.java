package dev.ventral.internal.sparse;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineException;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Tensor;
import dev.ventral.job.Job;
import dev.ventral.sparse.Dictionary;
import dev.ventral.sparse.Ksvd;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Alternates coding and atom updates. The atoms are its whole state, so a run can be resumed from
 * any iteration with the same bits.
 */
public final class DictionaryLearner implements AutoCloseable {
  /** Each chunk costs an accelerator some twenty launches and a sum as large as the dictionary. */
  private static final int CHUNKS_PER_LAUNCH = 8;

  private final Scope scope;
  private final Samples samples;
  private final Objective objective;
  private final Iterations<AtomUpdate> loop;
  private final Job job;
  private final List<Tensor> resident = new ArrayList<>();

  /** Moves the samples to the engine, if they fit there; otherwise each iteration streams them. */
  public DictionaryLearner(
      Engine engine, Samples samples, Objective objective, Ksvd.Update kind, Job job) {
    this.scope = engine.newScope();
    this.samples = samples;
    this.objective = objective;
    this.loop =
        new Iterations<>(
            scope,
            samples,
            objective,
            count ->
                kind == Ksvd.Update.PARALLEL
                    ? new ParallelUpdate(scope)
                    : new SequentialUpdate(scope, count, samples),
            (atoms, update) -> code(atoms, update::observe));
    this.job = job;
    if (samples.bytes() < (engine.budgetBytes() - engine.liveBytes()) * 0.6) {
      try {
        int together = engine.preferredBatch() > 1 ? CHUNKS_PER_LAUNCH : 1;
        for (int first = 0; first < samples.chunks(); first += together) {
          resident.add(scope.upload(samples.joined(first, together)));
        }
      } catch (EngineException.OutOfMemory | OutOfMemoryError e) {
        resident.forEach(Tensor::close);
        resident.clear();
      }
    }
  }

  /** Iterates until the history is as long as asked, and shows each new state to an observer. */
  public Dictionary learn(
      String stage, Dictionary start, int iterations, Consumer<Dictionary> observer) {
    return loop.run(stage, start, iterations, job, observer);
  }

  /** Codes the samples as one of several {@link Shards}. There must be at least one sample. */
  public Statistics statistics(Array atoms) {
    try (ParallelUpdate update = new ParallelUpdate(scope)) {
      float[] errors = code(atoms, update::observe);
      return new Statistics(update.sums(), errors);
    }
  }

  /**
   * Returns the squared error of coding the samples with some atoms, as a share of their energy.
   */
  public double error(Array atoms) {
    return loop.relative(code(atoms, (signals, codes) -> {}));
  }

  @Override
  public void close() {
    scope.close();
  }

  /** Codes every chunk, and returns each sample's squared error. */
  private float[] code(Array atoms, BiConsumer<Tensor, Tensor> observer) {
    try (Plan omp = scope.engine().prepare(objective.coding(atoms));
        Workspace results = new Workspace(scope)) {
      List<Tensor> chunkErrors = new ArrayList<>();
      int chunks = resident.isEmpty() ? samples.chunks() : resident.size();
      for (int chunk = 0; chunk < chunks; chunk++) {
        job.checkCancelled();
        try (Workspace work = new Workspace(scope)) {
          Tensor signals =
              resident.isEmpty() ? work.upload(samples.chunk(chunk)) : resident.get(chunk);
          List<Tensor> coded = scope.run(omp, signals);
          chunkErrors.add(results.hold(coded.get(1)));
          observer.accept(signals, work.hold(coded.get(0)));
        }
      }
      // Reading waits for the device, so it comes after all the chunks have been started.
      FloatBuffer errors = FloatBuffer.allocate(samples.count());
      chunkErrors.forEach(tensor -> errors.put(tensor.read(0).data()));
      return errors.array();
    }
  }
}
