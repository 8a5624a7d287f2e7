package dev.ventral.model;

import dev.ventral.dataset.Dataset;
import dev.ventral.engine.Array;
import dev.ventral.image.ImageSource;
import dev.ventral.internal.graph.Graph;
import dev.ventral.internal.model.Attribution;
import dev.ventral.internal.model.StrongestPatches;
import dev.ventral.internal.run.Feed;
import dev.ventral.internal.run.LayerOutputs;
import dev.ventral.internal.run.Result;
import dev.ventral.internal.run.Runner;
import dev.ventral.job.Job;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A model opened on an engine. Thread-safe.
 *
 * <p>Calls on one image throw if it cannot be read. Calls on a stream are lazy and keep the input's
 * order. They work a little ahead of the consumer, on all of the job's threads and devices, and
 * report unreadable images to the job's listener instead of giving results for them.
 */
public final class Predictor implements AutoCloseable {
  private final Model model;
  private final Runner runner;
  private final Graph graph;

  Predictor(Model model, Runner runner) {
    this.model = model;
    this.runner = runner;
    this.graph = runner.network().graph();
  }

  /** Returns the model that was opened. */
  public Model model() {
    return model;
  }

  /** Returns the job that it was opened with. */
  public Job job() {
    return runner.job();
  }

  /** Returns the name of the engine that does the work. */
  public String engine() {
    return runner.network().engines().get(0).name();
  }

  /** Classifies one image. */
  public Prediction predict(ImageSource image) throws IOException {
    return Prediction.of(
        runner.computeOne(image, List.of(classifier())), classifier(), model.labels());
  }

  /** Classifies many images. */
  public Stream<Prediction> predict(Stream<? extends ImageSource> images) {
    String classifier = classifier();
    return compute("predicting", images, classifier)
        .map(result -> Prediction.of(result, classifier, model.labels()));
  }

  /** Returns one image's feature vector. */
  public float[] features(ImageSource image) throws IOException {
    return runner
        .computeOne(image, List.of(graph.featureLayer()))
        .value()
        .row(graph.featureLayer())
        .data();
  }

  /** Returns the feature vectors of many images. */
  public Stream<Features> features(Stream<? extends ImageSource> images) {
    return features(images, graph.featureLayer());
  }

  /** Returns any layer's output for many images, each flattened to a row. */
  public Stream<Features> features(Stream<? extends ImageSource> images, String layer) {
    return compute("extracting features", images, layer)
        .map(result -> new Features(result.index(), result.name(), result.value().row(layer)));
  }

  /** Returns any layer's output for many images, with its parts and shapes. */
  public Stream<Maps> maps(Stream<? extends ImageSource> images, String layer) {
    return compute("extracting " + layer, images, layer)
        .map(
            result -> {
              Map<String, Array> parts = result.value().parts(layer);
              return new Maps(
                  result.index(),
                  result.name(),
                  parts.size() == 1
                      ? Map.of(layer, parts.values().iterator().next())
                      : Collections.unmodifiableMap(parts));
            });
  }

  /**
   * Classifies one image, and says where in it the evidence for the best class lies.
   *
   * @throws IllegalArgumentException unless the model is HMP paths under a linear classifier
   */
  public Explanation explain(ImageSource image) throws IOException {
    Attribution attribution = new Attribution(graph, model.arrays(classifier()));
    Attribution.Trace trace;
    try {
      trace = runner.visitOne(image, attribution.layers(), attribution::trace);
    } catch (IOException e) {
      throw new IOException("cannot read %s: %s".formatted(image.name(), e.getMessage()), e);
    }
    Prediction prediction = Prediction.of(0, image.name(), trace.scores().data(), model.labels());
    int label = model.labels().indexOf(prediction.label());
    return new Explanation(
        prediction, trace.picture(), attribution.evidence(trace, label), attribution.offset(label));
  }

  /**
   * Finds the patches that most excite each atom of an {@code omp} layer, at most one an image.
   *
   * @return for each atom up to {@code perAtom} patches {@code [side, side, channels]}, strongest
   *     first
   */
  public List<List<Array>> strongestPatches(
      Stream<? extends ImageSource> images, String layer, int perAtom) {
    return StrongestPatches.find(runner, images, layer, Integer.MAX_VALUE, perAtom);
  }

  /** Scores the model as it is. An image of a class that the model lacks counts as a mistake. */
  public Evaluation evaluate(Dataset test) {
    String classifier = classifier();
    List<Dataset.Entry> images = Trainer.labelled(test, job());
    if (Collections.disjoint(test.classes(), model.labels())) {
      throw new IllegalArgumentException(
          "none of the images has one of the model's labels, such as '%s'; put each class in a subfolder of that name, or give a list with labels"
              .formatted(model.labels().get(0)));
    }
    try (Stream<Result<LayerOutputs>> results =
        compute("predicting", images.stream().map(Dataset.Entry::image), classifier)) {
      return new Evaluation(
          engine(),
          results
              .map(
                  result ->
                      Evaluation.Outcome.of(
                          0,
                          images.get((int) result.index()),
                          Prediction.of(result, classifier, model.labels())))
              .toList());
    }
  }

  /** Waits for batches that are running, then frees the engines. */
  @Override
  public void close() {
    runner.close();
  }

  private Stream<Result<LayerOutputs>> compute(
      String stage, Stream<? extends ImageSource> images, String layer) {
    return runner.compute(stage, Feed.of(graph, images), List.of(layer)).onClose(images::close);
  }

  private String classifier() {
    return graph
        .classifier()
        .filter(node -> !model.labels().isEmpty())
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "the model has features but no classifier; train one on labelled images first"))
        .name();
  }
}
