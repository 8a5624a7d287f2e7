package dev.ventral.model;

import dev.ventral.dataset.Dataset;
import dev.ventral.engine.Array;
import dev.ventral.image.ImageSource;
import dev.ventral.internal.graph.Graph;
import dev.ventral.internal.model.Attribution;
import dev.ventral.internal.model.Figures;
import dev.ventral.internal.model.StrongestPatches;
import dev.ventral.internal.run.Feed;
import dev.ventral.internal.run.LayerOutputs;
import dev.ventral.internal.run.Result;
import dev.ventral.internal.run.Runner;
import dev.ventral.job.Job;
import dev.ventral.layer.Explainable;
import dev.ventral.layer.Figure;
import dev.ventral.layer.Local;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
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

  /** Returns the feature vectors of many images and classifies them, in one pass. */
  public Stream<PredictedFeatures> predictWithFeatures(Stream<? extends ImageSource> images) {
    String classifier = classifier();
    return compute("predicting", images, graph.featureLayer(), classifier)
        .map(
            result ->
                new PredictedFeatures(
                    featuresOf(result, graph.featureLayer()),
                    Prediction.of(result, classifier, model.labels())));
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
    return features(images, List.of(layer));
  }

  /** Returns several layers' outputs for many images, joined into a row in the order given. */
  public Stream<Features> features(Stream<? extends ImageSource> images, List<String> layers) {
    List<String> wanted = List.copyOf(layers);
    return compute("extracting features", images, distinct(wanted))
        .map(result -> new Features(result.index(), result.name(), result.value().row(wanted)));
  }

  /** Returns any layer's output for many images, with its parts and shapes. */
  public Stream<Maps> maps(Stream<? extends ImageSource> images, String layer) {
    return maps(images, List.of(layer)).map(maps -> maps.get(0));
  }

  /**
   * Returns several layers' outputs for many images, in one pass that computes what they share
   * once. Each image gives one {@link Maps} a layer, in the order given.
   */
  public Stream<List<Maps>> maps(Stream<? extends ImageSource> images, List<String> layers) {
    List<String> wanted = List.copyOf(layers);
    return compute("extracting " + String.join(", ", wanted), images, distinct(wanted))
        .map(result -> wanted.stream().map(layer -> mapsOf(result, layer)).toList());
  }

  /**
   * Classifies one image, and says where in it the evidence for the best class lies.
   *
   * @throws IllegalArgumentException if a layer is neither {@link Local} nor {@link Explainable}
   */
  public Explanation explain(ImageSource image) throws IOException {
    String classifier = classifier();
    Attribution.check(graph, classifier);
    try {
      return runner.visitOne(
          image, List.of(classifier), pass -> explain(new Attribution(runner.network(), pass)));
    } catch (IOException e) {
      throw new IOException("cannot read %s: %s".formatted(image.name(), e.getMessage()), e);
    }
  }

  /**
   * Returns what a layer shows of itself, with examples from some images where it has use for them.
   */
  public List<Figure> figures(String layer, List<? extends ImageSource> images) {
    return Figures.of(
        graph,
        layer,
        model.arrays(layer),
        (channels, perChannel) -> {
          Stream<ImageSource> counted =
              IntStream.range(0, images.size())
                  .mapToObj(
                      done -> {
                        job().report("searching for " + layer, done, images.size());
                        return images.get(done);
                      });
          return StrongestPatches.find(runner, counted, layer, channels, perChannel);
        });
  }

  /** Returns this worker's part in the learning of a layer on a {@link Cluster}. */
  public Shard shard(String layer) {
    return new Shard(runner, layer);
  }

  /**
   * Finds the patches that most excite each channel of a layer, such as an atom's codes, at most
   * one an image.
   *
   * @return for each channel up to {@code perAtom} patches {@code [side, side, channels]},
   *     strongest first
   */
  public List<List<Array>> strongestPatches(
      Stream<? extends ImageSource> images, String layer, int perAtom) {
    return StrongestPatches.find(runner, images, layer, Integer.MAX_VALUE, perAtom);
  }

  /**
   * Scores the model as it is. Images that trained its classifier, and copies of them, are left
   * out. An image of a class that the model lacks counts as a mistake.
   *
   * @throws IllegalArgumentException if no image is left, or a whole class is unreadable
   */
  public Evaluation evaluate(Dataset test) {
    return Trials.ofModel(runner, model, classifier(), test);
  }

  /** Waits for the calls and batches that are running, then frees the engines. */
  @Override
  public void close() {
    runner.close();
  }

  private Stream<Result<LayerOutputs>> compute(
      String stage, Stream<? extends ImageSource> images, String... layers) {
    return runner.compute(stage, Feed.of(graph, images), List.of(layers)).onClose(images::close);
  }

  private Explanation explain(Attribution attribution) {
    Prediction prediction = Prediction.of(attribution.scores(), classifier(), model.labels());
    Array evidence = attribution.evidence(model.labels().indexOf(prediction.label()));
    double offset = prediction.score();
    for (float share : evidence.data()) {
      offset -= share;
    }
    return new Explanation(prediction, attribution.picture(), evidence, offset);
  }

  private static Features featuresOf(Result<LayerOutputs> result, String layer) {
    return new Features(result.index(), result.name(), result.value().row(layer));
  }

  private static String[] distinct(List<String> layers) {
    if (layers.isEmpty()) {
      throw new IllegalArgumentException("name at least one layer");
    }
    return layers.stream().distinct().toArray(String[]::new);
  }

  private static Maps mapsOf(Result<LayerOutputs> result, String layer) {
    Map<String, Array> parts = result.value().parts(layer);
    return new Maps(
        result.index(),
        result.name(),
        parts.size() == 1
            ? Map.of(layer, parts.values().iterator().next())
            : Collections.unmodifiableMap(parts));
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
