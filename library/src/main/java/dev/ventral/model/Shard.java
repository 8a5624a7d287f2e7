package dev.ventral.model;

import dev.ventral.dataset.Dataset;
import dev.ventral.engine.Array;
import dev.ventral.engine.HostArray;
import dev.ventral.internal.fit.Corpus;
import dev.ventral.internal.fit.LayerTraining;
import dev.ventral.internal.graph.Node;
import dev.ventral.internal.run.Runner;
import dev.ventral.layer.Shardable;
import dev.ventral.layer.Shards;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** One worker's part in the learning of a {@link Shardable} layer on a {@link Cluster}. */
public final class Shard {
  private final Runner runner;
  private final Node node;
  private final Shardable layer;

  Shard(Runner runner, String name) {
    this.runner = runner;
    this.node = runner.network().graph().node(name);
    this.layer =
        node.as(Shardable.class)
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "layer %s cannot learn from shards".formatted(name)));
  }

  /**
   * Returns the rows that some readable images contribute. Close the stream.
   *
   * @param images images {@code first} onwards of a sample of {@code total}
   */
  public Stream<HostArray> rows(List<Dataset.Entry> images, int first, int total) {
    Corpus corpus = Corpus.forInputs(runner, node.inputs());
    LayerTraining training = new LayerTraining(runner, node, corpus);
    try {
      if (corpus.read(runner, images) < images.size()) {
        throw new IllegalStateException("an image that one worker could read, another cannot");
      }
      return layer
          .rows(training, first, total)
          .filter(rows -> rows.shape().rows() > 0)
          .onClose(training::close)
          .onClose(corpus::close);
    } catch (RuntimeException e) {
      corpus.close();
      throw e;
    }
  }

  /** Answers {@link Shards#summarize} for this worker's rows, of which there must be some. */
  public Shards.Summary summarize(Iterator<HostArray> rows, List<Array> state) {
    return layer.summarize(rows, state, runner.network().engines().get(0), runner.job());
  }
}
