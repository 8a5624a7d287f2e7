package dev.ventral.model;

import dev.ventral.dataset.Dataset;
import dev.ventral.internal.fit.Corpus;
import dev.ventral.job.Job;
import dev.ventral.layer.Shardable;
import dev.ventral.layer.Shards;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * A sample of images that lies on the workers of a cluster, for {@link Trainer#learn(Recipe,
 * Cluster)}. Workers do their part through {@link Predictor#shard}.
 */
public interface Cluster {
  /**
   * Returns the order in which to number the images, so that a cluster samples as one machine does.
   */
  static int[] sampleOrder(int images, Job job) {
    return Corpus.sampleOrder(images, job);
  }

  /** Takes something from one worker's readable images. */
  @FunctionalInterface
  interface ShardFunction<T extends Serializable> extends Serializable {
    /** Runs on the worker. */
    T apply(List<Dataset.Entry> images, Job job) throws IOException;
  }

  /** Returns what a function gives on each worker that has a readable image, in order. */
  <T extends Serializable> List<T> onEachShard(ShardFunction<T> function);

  /**
   * Reports some of the readable images, and takes them for unreadable from now on.
   *
   * @param reasons gives for each of a worker's images why it cannot be used, or an empty text
   */
  void leaveOut(ShardFunction<String[]> reasons);

  /**
   * Returns what a model should say of the cluster, such as its {@code platform} and {@code
   * engine}.
   */
  Map<String, String> provenance();

  /** Has each worker open a model, and keep the {@link Shard#rows} of one of its layers. */
  Shards deal(Model model, String layer);

  /** Brings the images to the driver, for a layer that is not {@link Shardable}. */
  List<Dataset.Entry> collect();
}
