package dev.ventral.layer;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.HostArray;
import dev.ventral.job.Job;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A layer that can learn on a cluster, from rows that stay on the workers which made them. Any
 * other layer learns on the driver, to which the sample's images are brought.
 */
public interface Shardable {
  /**
   * On a worker, once: returns the rows that its images contribute, in pieces.
   *
   * @param shard images {@code first} onwards of a sample of {@code total}
   */
  Stream<HostArray> rows(Training shard, int first, int total);

  /** On a worker, for each {@link Shards#summarize}: sums up its rows, of which there are some. */
  Shards.Summary summarize(Iterator<HostArray> rows, List<Array> state, Engine engine, Job job);

  /**
   * On the driver: learns what {@link Layer#learn} would.
   *
   * @param driver a training with no images, for its engine, job and random streams
   */
  Map<String, Array> learn(Shards shards, Training driver);
}
