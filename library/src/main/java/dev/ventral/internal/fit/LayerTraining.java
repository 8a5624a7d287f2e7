package dev.ventral.internal.fit;

import dev.ventral.dataset.Dataset;
import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.internal.graph.Node;
import dev.ventral.internal.io.Digest;
import dev.ventral.internal.io.DiskCache;
import dev.ventral.internal.run.Runner;
import dev.ventral.job.Job;
import dev.ventral.layer.Debiasing;
import dev.ventral.layer.Learning;
import dev.ventral.layer.Rows;
import dev.ventral.layer.Training;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One layer's view of a corpus while it learns. */
public final class LayerTraining implements Training, AutoCloseable {
  private final Runner runner;
  private final Node node;
  private final Corpus corpus;
  private final Optional<DiskCache> cache;
  private final String key;
  private final List<Corpus> temporary = new ArrayList<>();
  private @Nullable UnaryOperator<Rows> debiasing;
  private @Nullable Rows rows;

  /** Shows a layer the images of a corpus, in their order. */
  public LayerTraining(Runner runner, Node node, Corpus corpus) {
    this(runner, node, corpus, List.of());
  }

  private LayerTraining(Runner runner, Node node, Corpus corpus, List<?> variant) {
    this.runner = runner;
    this.node = node;
    this.corpus = corpus;
    // Nothing tells us when the files that a layer reads have changed, so it always learns afresh.
    this.cache = runner.cache().filter(any -> node.layer().learning() != Learning.FILES);
    this.key =
        cache.isEmpty()
            ? ""
            : Digest.of(
                "learned",
                variant,
                node.name(),
                runner.network().definitionKey(node),
                runner.job().seed(),
                corpus.digests(),
                node.isClassifier() ? corpus.labels() : List.of());
  }

  /**
   * Returns this training with checkpoints of its own, for another way to learn from its images.
   */
  public LayerTraining variant(List<?> differences) {
    return new LayerTraining(runner, node, corpus, differences);
  }

  /** Shows a corpus to a layer whose only input has learned these arrays from it. */
  static LayerTraining above(
      Debiasing input, Map<String, Array> learned, Runner runner, Node node, Corpus corpus) {
    LayerTraining training = new LayerTraining(runner, node, corpus, List.of("debiased"));
    training.debiasing = rows -> input.asIfUnseen(learned, rows);
    return training;
  }

  /** Returns the layer's arrays, from the cache if it has them. */
  Map<String, Array> learn() {
    return cache
        .flatMap(disk -> disk.get(key))
        .orElseGet(
            () -> {
              Map<String, Array> arrays = node.named(() -> node.layer().learn(this));
              for (String name : arrays.keySet()) {
                if (!name.matches("[A-Za-z0-9_-]+")) {
                  throw new IllegalStateException(
                      "layer type %s named an array '%s'; use letters, digits, hyphens and underscores"
                          .formatted(node.type().name(), name));
                }
              }
              cache.ifPresent(
                  disk -> {
                    disk.put(key, arrays);
                    disk.remove(checkpointKey());
                  });
              return arrays;
            });
  }

  /** Returns the images that the layer was shown, those of any other sample included. */
  ImageSet seen() {
    return ImageSet.of(
        Stream.concat(Stream.of(corpus), temporary.stream())
            .flatMap(images -> images.identities().stream())
            .toList());
  }

  @Override
  public int size() {
    return corpus.size();
  }

  @Override
  public String layer() {
    return node.name();
  }

  @Override
  public Job job() {
    return runner.job();
  }

  @Override
  public Engine engine() {
    return runner.network().engines().get(0);
  }

  @Override
  public <T> Stream<T> visit(int images, Visitor<T> visitor) {
    return runner.visit(
        corpus.select(IntStream.range(0, Math.min(images, size())).toArray()).feed(),
        node.inputs(),
        visitor);
  }

  @Override
  public Rows rows() {
    if (rows == null) {
      List<String> layers = runner.network().graph().expandConcats(node.inputs());
      Corpus inputs = corpus;
      if (!corpus.holds(layers)) {
        inputs =
            corpus.advance(runner, "preparing " + node.name(), layers.stream().distinct().toList());
        temporary.add(inputs);
      }
      rows = inputs.rows(layers);
    }
    return rows;
  }

  @Override
  public Optional<Rows> rowsAsIfUnseen() {
    return Optional.ofNullable(debiasing).map(estimate -> estimate.apply(rows()));
  }

  @Override
  public int classes() {
    return node.isClassifier() ? corpus.classes().size() : 0;
  }

  @Override
  public int[] labels() {
    return node.isClassifier() ? corpus.classIndices() : new int[0];
  }

  @Override
  public Training sampleOf(Dataset images) {
    images.skipped().forEach(job()::skip);
    Corpus other = Corpus.forInputs(runner, node.inputs());
    temporary.add(other);
    other.readSample(runner, images.entries());
    Fitter.checkAnyRead(other, runner);
    return new LayerTraining(runner, node, other);
  }

  @Override
  public void checkpoint(Map<String, Array> state) {
    cache.ifPresent(disk -> disk.put(checkpointKey(), state));
  }

  @Override
  public Optional<Map<String, Array>> resume() {
    return cache.flatMap(disk -> disk.get(checkpointKey()));
  }

  @Override
  public void close() {
    temporary.forEach(Corpus::close);
  }

  private String checkpointKey() {
    return Digest.of("checkpoint", key);
  }
}
