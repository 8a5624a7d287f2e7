package dev.ventral.internal.hmp;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Shape;
import dev.ventral.internal.sparse.DictionaryLearner;
import dev.ventral.internal.sparse.Objective;
import dev.ventral.internal.sparse.Samples;
import dev.ventral.internal.sparse.Statistics;
import dev.ventral.job.Job;
import dev.ventral.layer.Shards;
import dev.ventral.sparse.Ksvd;
import java.util.Iterator;
import java.util.List;

/** A cluster's windows, as the dictionary learner sees them. */
record ShardedSamples(Shards shards) implements dev.ventral.internal.sparse.Shards {
  /** Codes one worker's windows, for {@link #statistics}. */
  static Shards.Summary summarize(
      Iterator<HostArray> rows, Array atoms, Objective objective, Engine engine, Job job) {
    try (Samples samples = new Samples(atoms.shape().columns(), job)) {
      rows.forEachRemaining(samples::add);
      try (DictionaryLearner learner =
          new DictionaryLearner(engine, samples, objective, Ksvd.Update.PARALLEL, job)) {
        Statistics statistics = learner.statistics(atoms);
        return new Shards.Summary(
            statistics.sums(), Array.of(Shape.of(samples.count(), 1), statistics.errors()));
      }
    }
  }

  @Override
  public int count() {
    return shards.count();
  }

  @Override
  public int length() {
    return shards.length();
  }

  @Override
  public double energy() {
    return shards.energy();
  }

  @Override
  public Array rows(int[] indices) {
    return shards.rows(indices);
  }

  @Override
  public Statistics statistics(Array atoms) {
    Shards.Summary summary = shards.summarize(List.of(atoms));
    return new Statistics(summary.sums(), summary.byRow().data());
  }
}
