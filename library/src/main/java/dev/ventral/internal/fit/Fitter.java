package dev.ventral.internal.fit;

import dev.ventral.dataset.Dataset;
import dev.ventral.engine.Array;
import dev.ventral.internal.graph.InputType;
import dev.ventral.internal.graph.Node;
import dev.ventral.internal.run.Network;
import dev.ventral.internal.run.Runner;
import dev.ventral.layer.Debiasing;
import dev.ventral.layer.Learning;
import dev.ventral.layer.LeavingOneOut;
import dev.ventral.layer.Shardable;
import dev.ventral.layer.Shards;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Teaches a network's layers, bottom-up, in two stages.
 *
 * <p>The <em>body</em> learns from a sample, after which each image's features are computed once.
 * The <em>head</em> is every layer that learns from all images, and all that follows it. It learns
 * from those features, and can do so again for each trial.
 */
public final class Fitter {
  private final Runner runner;
  private final Network network;
  private final List<String> targets;
  private final List<Node> body;
  private final List<Node> head;
  private final List<String> features;
  private ImageSet featureImages = ImageSet.EMPTY;
  private ImageSet classifierImages = ImageSet.EMPTY;
  private Map<String, Integer> classSizes = Map.of();

  /** Plans the learning of whatever a target still lacks. */
  public Fitter(Runner runner, String target) {
    this(runner, List.of(target));
  }

  /** Plans the learning of whatever some targets still lack. */
  public Fitter(Runner runner, List<String> targets) {
    this.runner = runner;
    this.network = runner.network();
    this.targets = targets;
    List<Node> unlearned = network.unlearned(targets);
    Set<String> inHead = new HashSet<>();
    Set<String> frontier = new LinkedHashSet<>();
    for (Node node : network.graph().ancestry(targets)) {
      if ((node.needsEveryImage() && unlearned.contains(node))
          || !Collections.disjoint(node.inputs(), inHead)) {
        inHead.add(node.name());
        node.inputs().stream().filter(input -> !inHead.contains(input)).forEach(frontier::add);
      }
    }
    this.body = unlearned.stream().filter(node -> !inHead.contains(node.name())).toList();
    this.head = unlearned.stream().filter(node -> inHead.contains(node.name())).toList();
    // Joined paths are extracted and cached one by one, so that recipes can share them.
    this.features =
        network.graph().expandConcats(List.copyOf(frontier)).stream().distinct().toList();
  }

  /** Returns an empty corpus for the images that the target needs. */
  public Corpus newCorpus() {
    return Corpus.forInputs(runner, targets);
  }

  /** Learns everything from some images, decoding no more than it must. Returns those it used. */
  public List<Dataset.Entry> fit(List<Dataset.Entry> images) {
    checkImages(images.size());
    boolean needsImages =
        !head.isEmpty()
            || body.stream().anyMatch(node -> node.layer().learning() == Learning.SAMPLE);
    PixelRanges.learn(runner, head.isEmpty() && needsImages ? sampled(images) : images);
    Corpus extracted;
    try (Corpus corpus = newCorpus()) {
      if (head.isEmpty()) {
        if (needsImages) {
          corpus.readSample(runner, images);
          checkAnyRead(corpus, runner);
        }
        learnBody(corpus);
        return corpus.images();
      }
      corpus.read(runner, images);
      checkAnyRead(corpus, runner);
      if (classifies()) {
        Classes.checkAllRead(images, corpus.images(), runner);
      }
      checkImages(corpus.size());
      fitBody(corpus);
      extracted = extract(corpus);
    }
    try (extracted) {
      fitHead(extracted);
      return extracted.images();
    }
  }

  /**
   * Learns everything from a sample that lies on a cluster.
   *
   * @param shards has the workers make a layer's rows, with all that has been learned so far
   * @param images brings the sample here, for a layer that cannot learn from shards
   */
  public void fit(Function<Node, Shards> shards, Supplier<List<Dataset.Entry>> images) {
    for (Node node : network.unlearned(targets)) {
      if (node.layer() instanceof Shardable layer && node.layer().learning() != Learning.FILES) {
        try (Corpus none = newCorpus();
            LayerTraining driver = new LayerTraining(runner, node, none);
            Shards rows = shards.apply(node)) {
          network.define(node.name(), node.named(() -> layer.learn(rows, driver)));
        }
      } else {
        Fitter local = new Fitter(runner, node.name());
        local.fit(node.layer().learning() == Learning.FILES ? List.of() : images.get());
        featureImages = featureImages.union(local.featureImages);
      }
    }
  }

  /** Describes what has been learned so far, from this many images. */
  public Provenance provenance(int images) {
    return Provenance.of(
        network.engines().get(0).fingerprint(),
        images,
        featureImages,
        classifierImages,
        classSizes);
  }

  /** Returns the images that the body has learned from. */
  public ImageSet featureImages() {
    return featureImages;
  }

  /** Refuses a training set that is too small for a layer of the head. */
  public void checkImages(int count) {
    if (count > 0) {
      head.forEach(node -> node.layer().checkImages(count));
    }
  }

  /** Learns the body from a sample of the training images, having checked that they will do. */
  public void fitBody(Corpus training) {
    checkAnyRead(training, runner);
    if (classifies()) {
      checkClasses(training.classes());
    }
    learnBody(training.sample(runner));
  }

  /** Computes what the head takes. */
  public Corpus extract(Corpus images) {
    return images.advance(runner, "extracting features", features);
  }

  /** Learns the head, afresh, from extracted features. */
  public void fitHead(Corpus extracted) {
    checkImages(extracted.size());
    head.forEach(node -> network.forget(node.name()));
    head.forEach(
        node ->
            learn(
                node,
                node.layer().learning() == Learning.SAMPLE ? extracted.sample(runner) : extracted));
  }

  /** Returns the classifier's output for each image as if it were left out, if it can tell that. */
  public Optional<List<Map<String, Array>>> leaveOneOut(Corpus extracted) {
    // A layer between the features and the classifier must learn again without each image.
    if (head.size() != 1 || !(head.get(0).layer() instanceof LeavingOneOut classifier)) {
      return Optional.empty();
    }
    try (LayerTraining training = new LayerTraining(runner, head.get(0), extracted)) {
      return head.get(0).named(() -> classifier.leaveOneOut(training));
    }
  }

  /** Refuses a training set of fewer than two classes. */
  public static void checkClasses(List<String> classes) {
    if (classes.size() < 2) {
      throw new IllegalArgumentException(
          "a classifier needs at least two classes, but the images have %s; put each class in a subfolder of its own, or give a list with labels"
              .formatted(classes.isEmpty() ? "no labels" : "only one, '" + classes.get(0) + "'"));
    }
  }

  static void checkAnyRead(Corpus corpus, Runner runner) {
    if (corpus.size() == 0) {
      throw new IllegalArgumentException(
          "there is no readable image to learn from"
              + Classes.explain(runner.skipReasons().values().stream()));
    }
  }

  /** Returns whether a classifier is among the targets. */
  public boolean classifies() {
    return targets.stream().map(network.graph()::node).anyMatch(Node::isClassifier);
  }

  private List<Dataset.Entry> sampled(List<Dataset.Entry> images) {
    return Arrays.stream(Corpus.sampleOrder(images.size(), runner.job()))
        .limit(InputType.sampleSize(network.graph()))
        .mapToObj(images::get)
        .toList();
  }

  private void learnBody(Corpus sample) {
    runner.keepingInputs(() -> body.forEach(node -> learn(node, sample)));
  }

  private LayerTraining training(Node node, Corpus images) {
    List<String> inputs = network.graph().expandConcats(node.inputs());
    for (Node below : head) {
      if (node.isClassifier()
          && inputs.equals(List.of(below.name()))
          && below.layer() instanceof Debiasing input) {
        return LayerTraining.above(input, network.learned(below.name()), runner, node, images);
      }
    }
    return new LayerTraining(runner, node, images);
  }

  private void learn(Node node, Corpus images) {
    try (Corpus none = newCorpus();
        LayerTraining training =
            training(node, node.layer().learning() == Learning.FILES ? none : images)) {
      network.define(node.name(), training.learn());
      if (node.isClassifier()) {
        classifierImages = training.seen();
        classSizes = images.classSizes();
      } else {
        featureImages = featureImages.union(training.seen());
      }
    }
  }
}
