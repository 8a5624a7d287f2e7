package dev.ventral.model;

import dev.ventral.dataset.Dataset;
import dev.ventral.engine.Array;
import dev.ventral.internal.fit.Corpus;
import dev.ventral.internal.fit.Fitter;
import dev.ventral.internal.fit.Splits;
import dev.ventral.internal.graph.Graph;
import dev.ventral.internal.graph.Node;
import dev.ventral.internal.model.ModelFile;
import dev.ventral.internal.run.LayerOutputs;
import dev.ventral.internal.run.Result;
import dev.ventral.internal.run.Runner;
import dev.ventral.job.Job;
import dev.ventral.job.Skipped;
import dev.ventral.layer.Learning;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Learns models and scores recipes. Immutable.
 *
 * <p>Bad input is an {@link IllegalArgumentException}, raised before the long work wherever it can
 * be. A recipe without a classifier gets a linear one when it needs one.
 */
public final class Trainer {
  private final Job job;
  private final @Nullable Model kept;

  /** Works on the best engine, with every processor and seed 0. */
  public Trainer() {
    this(Job.defaults());
  }

  /** Works under the conditions of a job. */
  public Trainer(Job job) {
    this(job, null);
  }

  private Trainer(Job job, @Nullable Model kept) {
    this.job = job;
    this.kept = kept;
  }

  /**
   * Returns a trainer that takes a model's learned features as they are. Give it that model's
   * recipe, with any layers added after those, and any classifier.
   */
  public Trainer keeping(Model features) {
    return new Trainer(job, features);
  }

  /** Learns features and a classifier from labelled images. */
  public Model train(Recipe recipe, Dataset images) {
    Graph graph = recipe.classifying().graph();
    Fitter.checkClasses(images.classes());
    return fit(graph, classifierOf(graph), labelled(images, job));
  }

  /** Learns features alone. It needs no labels, and decodes only the images that it samples. */
  public Model learn(Recipe recipe, Dataset images) {
    images.skipped().forEach(job::skip);
    return fit(recipe.graph(), recipe.featureLayer(), images.entries());
  }

  /**
   * Makes a model that computes one layer, provided that it and the layers before it learn nothing
   * or have been given their prototypes.
   */
  public Model withoutImages(Recipe recipe, String layer) {
    Set<String> known = keptArrays(recipe.graph()).keySet();
    for (Node node : recipe.graph().ancestry(List.of(layer))) {
      if (!Set.of(Learning.NOTHING, Learning.FILES).contains(node.layer().learning())
          && !known.contains(node.name())) {
        throw new IllegalArgumentException(
            "layer %s must learn from images; learn or train a model first%s"
                .formatted(
                    node.name(),
                    node.settings().asMap().containsKey("prototypes")
                        ? ", or give it prototypes"
                        : ""));
      }
    }
    return fit(recipe.graph(), layer, List.of());
  }

  /** Trains and tests on random splits of each class. */
  public Evaluation evaluate(Recipe recipe, Dataset images, Protocol protocol) {
    Graph graph = recipe.classifying().graph();
    Fitter.checkClasses(images.classes());
    List<Dataset.Entry> labelled = labelled(images, job);
    try (Runner runner = new Runner(graph, keptArrays(graph), job)) {
      Fitter fitter = new Fitter(runner, classifierOf(graph));
      fitter.checkImages(
          (int) Math.min(labelled.size(), (long) protocol.train() * images.classes().size()));
      try (Corpus pool = fitter.newCorpus()) {
        Splits splits =
            new Splits(
                runner, labelled, pool, protocol.train(), protocol.test(), protocol.trials());
        fitter.fitBody(pool.select(splits.anchored()));
        return test(
            runner,
            fitter,
            pool,
            IntStream.range(0, protocol.trials()).mapToObj(splits::trial).toList());
      }
    }
  }

  /** Trains on some images and tests on others. */
  public Evaluation evaluate(Recipe recipe, Dataset training, Dataset test) {
    Graph graph = recipe.classifying().graph();
    Fitter.checkClasses(training.classes());
    List<Dataset.Entry> trainingImages = labelled(training, job);
    List<Dataset.Entry> testImages = labelled(test, job);
    checkApart(trainingImages, testImages);
    try (Runner runner = new Runner(graph, keptArrays(graph), job)) {
      Fitter fitter = new Fitter(runner, classifierOf(graph));
      fitter.checkImages(trainingImages.size());
      try (Corpus pool = fitter.newCorpus()) {
        int[] trained = IntStream.range(0, pool.read(runner, trainingImages)).toArray();
        if (pool.read(runner, testImages) == 0) {
          throw new IllegalArgumentException("there is no readable, labelled image to test on");
        }
        fitter.fitBody(pool.select(trained));
        return test(
            runner,
            fitter,
            pool,
            List.of(
                new Splits.Split(trained, IntStream.range(trained.length, pool.size()).toArray())));
      }
    }
  }

  /** Returns the images that have a label, and reports those that cannot be used. */
  static List<Dataset.Entry> labelled(Dataset images, Job job) {
    images.skipped().forEach(job::skip);
    if (!images.classes().isEmpty()) {
      images.entries().stream()
          .filter(entry -> entry.label() == null)
          .forEach(
              entry ->
                  job.skip(
                      new Skipped(
                          entry.image().name(),
                          "it has no label; put it in the subfolder of its class, or label it in the list")));
    }
    return images.entries().stream().filter(entry -> entry.label() != null).toList();
  }

  private Model fit(Graph graph, String target, List<Dataset.Entry> images) {
    try (Runner runner = new Runner(graph, keptArrays(graph), job)) {
      List<Dataset.Entry> used = new Fitter(runner, target).fit(images);
      List<String> labels =
          graph.node(target).isClassifier()
              ? Dataset.of(used).classes().stream().sorted().toList()
              : List.of();
      return new Model(
          new ModelFile.Contents(
              graph,
              runner.network().learned(),
              labels,
              job.seed(),
              provenance(runner, used.size())));
    }
  }

  private Evaluation test(Runner runner, Fitter fitter, Corpus pool, List<Splits.Split> splits) {
    String classifier = classifierOf(runner.network().graph());
    List<Evaluation.Outcome> outcomes = new ArrayList<>();
    try (Corpus features = fitter.extract(pool)) {
      pool.close();
      for (int index = 0; index < splits.size(); index++) {
        int trial = index;
        Corpus training = features.select(splits.get(trial).training());
        Corpus test = features.select(splits.get(trial).test());
        fitter.fitHead(training);
        List<String> classes = training.classes();
        try (Stream<Result<LayerOutputs>> results =
            runner.compute("testing", test.feed(), List.of(classifier))) {
          results.forEachOrdered(
              result ->
                  outcomes.add(
                      Evaluation.Outcome.of(
                          trial,
                          test.images().get((int) result.index()),
                          Prediction.of(result, classifier, classes))));
        }
      }
    }
    return new Evaluation(runner.network().engines().get(0).name(), outcomes);
  }

  /**
   * Returns the kept model's arrays, having checked that the graph still means the same by them.
   */
  private Map<String, Map<String, Array>> keptArrays(Graph graph) {
    Map<String, Map<String, Array>> arrays = new HashMap<>();
    if (kept == null) {
      return arrays;
    }
    Graph source = kept.recipe().graph();
    for (Node node : source.nodes()) {
      if (!node.isClassifier() && !kept.arrays(node.name()).isEmpty()) {
        for (Node before : source.ancestry(List.of(node.name()))) {
          if (!before.table().equals(graph.tables().get(before.name()))) {
            throw new IllegalArgumentException(
                "layer %s cannot change, because the model's features were learned with it; start from a recipe instead"
                    .formatted(before.name()));
          }
        }
        arrays.put(node.name(), kept.arrays(node.name()));
      }
    }
    return arrays;
  }

  private static void checkApart(List<Dataset.Entry> training, List<Dataset.Entry> test) {
    Set<String> trained =
        training.stream().map(entry -> entry.image().name()).collect(Collectors.toSet());
    test.stream()
        .map(entry -> entry.image().name())
        .filter(trained::contains)
        .findFirst()
        .ifPresent(
            name -> {
              throw new IllegalArgumentException(
                  "%s is both a training and a test image; take it out of one list"
                      .formatted(name));
            });
  }

  private static String classifierOf(Graph graph) {
    return graph.classifier().orElseThrow().name();
  }

  private static Map<String, String> provenance(Runner runner, int images) {
    return Map.of(
        "ventral",
            Objects.requireNonNullElse(
                Trainer.class.getPackage().getImplementationVersion(), "unpackaged"),
        "java", Runtime.version().toString(),
        "platform", System.getProperty("os.name") + " " + System.getProperty("os.arch"),
        "engine", runner.network().engines().get(0).fingerprint(),
        "images", Integer.toString(images));
  }
}
