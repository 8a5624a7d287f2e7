package dev.ventral.internal.sparse;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.Scope;
import dev.ventral.job.Job;
import dev.ventral.sparse.Dictionary;

/** Training rows that are spread over other processes, and coded where they lie. */
public interface Shards extends SampleRows {
  /** Has every shard run {@link DictionaryLearner#statistics}, and joins the answers in order. */
  Statistics statistics(Array atoms);

  /** Learns as {@link DictionaryLearner#learn} does. The engine only updates the atoms. */
  default Dictionary learn(
      String stage, Dictionary start, int iterations, Objective objective, Engine engine, Job job) {
    try (Scope scope = engine.newScope()) {
      return new Iterations<>(
              scope,
              this,
              objective,
              count -> new ParallelUpdate(scope),
              (Array atoms, ParallelUpdate update) -> {
                Statistics statistics = statistics(atoms);
                update.add(statistics.sums().stream().map(scope::upload).toList());
                return statistics.errors();
              })
          .run(stage, start, iterations, job, state -> {});
    }
  }
}
