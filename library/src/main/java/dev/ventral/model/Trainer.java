package dev.ventral.model;

import dev.ventral.dataset.Dataset;
import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.internal.fit.Classes;
import dev.ventral.internal.fit.Fitter;
import dev.ventral.internal.fit.ImageSet;
import dev.ventral.internal.fit.PixelRanges;
import dev.ventral.internal.fit.Provenance;
import dev.ventral.internal.graph.Graph;
import dev.ventral.internal.graph.InputType;
import dev.ventral.internal.graph.Node;
import dev.ventral.internal.image.RangeSurvey;
import dev.ventral.internal.model.ModelFile;
import dev.ventral.internal.run.Runner;
import dev.ventral.job.Job;
import dev.ventral.layer.Learning;
import dev.ventral.layer.Revealing;
import dev.ventral.layer.Setting;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Learns models and scores recipes. Immutable.
 *
 * <p>Bad input is an {@link IllegalArgumentException}, raised before the long work wherever it can
 * be. A recipe without a classifier gets the default one when it needs one.
 */
public final class Trainer {
  private static final int DEFAULT_FOLDS = 5;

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
    List<Dataset.Entry> entries = training(images);
    return fit(graph, List.of(graph.classifier().orElseThrow().name()), entries);
  }

  /** Learns features alone. It needs no labels, and decodes only the images that it samples. */
  public Model learn(Recipe recipe, Dataset images) {
    images.skipped().forEach(job::skip);
    return fit(recipe.graph(), List.of(recipe.featureLayer()), images.entries());
  }

  /** Learns features alone, from a sample of images that lies on a cluster. */
  public Model learn(Recipe recipe, Cluster images) {
    try (Runner runner = open(recipe.graph())) {
      PixelRanges.learn(runner.network(), input -> survey(images, recipe.toToml(), input.name()));
      for (String input : recipe.graph().roots(List.of(recipe.featureLayer()))) {
        images.leaveOut(refusals(recipe.toToml(), input, runner.network().learned(input)));
      }
      Fitter fitter = new Fitter(runner, recipe.featureLayer());
      fitter.fit(
          node -> images.deal(model(runner, List.of(), fitter.provenance(0)), node.name()),
          images::collect);
      List<String> digests =
          images.onEachShard((shard, any) -> digests(shard)).stream().flatMap(Stream::of).toList();
      return model(
          runner,
          List.of(),
          fitter.provenance(digests.size()).with(images.provenance(), ImageSet.ofDigests(digests)));
    }
  }

  /**
   * Makes a model that computes one layer, provided that it and the layers before it learn nothing
   * or have been given their prototypes.
   */
  public Model withoutImages(Recipe recipe, String layer) {
    return withoutTraining(recipe, layer, Dataset.of(List.of()));
  }

  /**
   * Does the same for the images that the model is to be used on, from which it takes only the
   * range of pixels that have more than eight bits.
   */
  public Model withoutTraining(Recipe recipe, String layer, Dataset images) {
    return withoutTraining(recipe, List.of(layer), images);
  }

  /** Does the same for several layers. */
  public Model withoutTraining(Recipe recipe, List<String> layers, Dataset images) {
    Set<String> known = keptArrays(recipe.graph()).keySet();
    List<String> targets = layers.stream().map(recipe.graph()::owner).toList();
    for (Node node : recipe.graph().ancestry(targets)) {
      if (!Set.of(Learning.NOTHING, Learning.FILES).contains(node.layer().learning())
          && !known.contains(node.name())) {
        throw new IllegalArgumentException(
            "layer %s must learn from images; learn or train a model first%s"
                .formatted(
                    node.name(),
                    node.type().settings().stream().anyMatch(Setting::isPath)
                        ? ", or give it prototypes"
                        : ""));
      }
    }
    return fit(recipe.graph(), targets, images.entries());
  }

  /** Trains and tests on random splits of each class. Copies of a picture count as one image. */
  public Evaluation evaluate(Recipe recipe, Dataset images, Protocol protocol) {
    List<Dataset.Entry> labelled = training(images);
    try (Trials trials = trials(recipe)) {
      return trials.onRandomSplits(labelled, images.classes().size(), protocol);
    }
  }

  /** Trains on some images and tests on others. A picture that is among both is an error. */
  public Evaluation evaluate(Recipe recipe, Dataset training, Dataset test) {
    List<Dataset.Entry> trainingImages = training(training);
    List<Dataset.Entry> testImages = Classes.labelled(test, job);
    try (Trials trials = trials(recipe)) {
      return trials.onLists(trainingImages, testImages);
    }
  }

  /**
   * Scores every image once, by a classifier trained on all the others if it has a quick way to do
   * that, and otherwise in five folds. The features are learned once, without labels, from a sample
   * of all the images. Copies of a picture are left out together.
   */
  public Evaluation crossValidate(Recipe recipe, Dataset images) {
    return crossValidate(recipe, images, DEFAULT_FOLDS, true);
  }

  /** Does the same in this many folds. */
  public Evaluation crossValidate(Recipe recipe, Dataset images, int folds) {
    if (folds < 2) {
      throw new IllegalArgumentException("cross-validation needs at least 2 folds, not " + folds);
    }
    return crossValidate(recipe, images, folds, false);
  }

  private Evaluation crossValidate(Recipe recipe, Dataset images, int folds, boolean optional) {
    List<Dataset.Entry> labelled = training(images);
    try (Trials trials = trials(recipe)) {
      return trials.onFolds(labelled, folds, optional);
    }
  }

  /** The recipe travels to the workers as text. */
  private static RangeSurvey survey(Cluster cluster, String recipe, String input) {
    return PixelRanges.merged(
        cluster.onEachShard(
            (images, job) ->
                PixelRanges.survey(Recipe.parse(recipe).graph().node(input), images, job)));
  }

  /** An input layer may refuse an image that decodes: a stack, or one that its range would ruin. */
  private static Cluster.ShardFunction<String[]> refusals(
      String recipe, String input, Map<String, Array> learned) {
    Map<String, float[]> ranges = new HashMap<>();
    learned.forEach((name, ends) -> ranges.put(name, ends.data()));
    return (images, job) -> {
      Map<String, Array> arrays = new HashMap<>();
      ranges.forEach((name, ends) -> arrays.put(name, Array.of(Shape.of(ends.length), ends)));
      Node node = Recipe.parse(recipe).graph().node(input);
      return images.stream()
          .map(entry -> InputType.refusal(node.settings(), arrays, entry.image()).orElse(""))
          .toArray(String[]::new);
    };
  }

  private static String[] digests(List<Dataset.Entry> images) throws IOException {
    String[] digests = new String[images.size()];
    for (int i = 0; i < digests.length; i++) {
      digests[i] = images.get(i).image().digest();
    }
    return digests;
  }

  private List<Dataset.Entry> training(Dataset images) {
    List<Dataset.Entry> labelled = Classes.labelled(images, job);
    Fitter.checkClasses(images.classes());
    return labelled;
  }

  private Trials trials(Recipe recipe) {
    return new Trials(
        open(recipe.classifying().graph()),
        kept == null ? ImageSet.EMPTY : kept.origin().featureImages());
  }

  private Runner open(Graph graph) {
    return new Runner(graph, keptArrays(graph), job);
  }

  private Model fit(Graph graph, List<String> targets, List<Dataset.Entry> images) {
    try (Runner runner = open(graph)) {
      Fitter fitter = new Fitter(runner, targets);
      List<Dataset.Entry> used = fitter.fit(images);
      List<String> labels =
          fitter.classifies() ? Dataset.of(used).classes().stream().sorted().toList() : List.of();
      return model(runner, labels, fitter.provenance(used.size()));
    }
  }

  private Model model(Runner runner, List<String> labels, Provenance provenance) {
    return new Model(
        new ModelFile.Contents(
            runner.network().graph().withoutPaths(),
            runner.network().learned(),
            labels,
            job.seed(),
            kept == null ? provenance : provenance.keeping(kept.origin(), kept.seed())));
  }

  /**
   * Returns the kept model's arrays, having checked that the graph still means the same by them.
   */
  private Map<String, Map<String, Array>> keptArrays(Graph graph) {
    Map<String, Map<String, Array>> arrays = new HashMap<>();
    if (kept == null) {
      return arrays;
    }
    Graph source = kept.recipe().graph().withoutPaths();
    Map<String, Map<String, Object>> tables = graph.withoutPaths().tables();
    for (Node node : source.nodes()) {
      if (node.isInput()) {
        // Even no arrays are kept: they say that the model reads pixels as it always did.
        if (node.table().equals(tables.get(node.name()))) {
          arrays.put(node.name(), kept.arrays(node.name()));
        }
      } else if (!node.isClassifier() && !kept.arrays(node.name()).isEmpty()) {
        for (Node before : source.ancestry(List.of(node.name()))) {
          if (!before.table().equals(tables.get(before.name()))) {
            throw new IllegalArgumentException(
                "layer %s cannot change, because the model's features were learned with it; start from a recipe instead"
                    .formatted(before.name()));
          }
        }
        Map<String, Array> learned = kept.arrays(node.name());
        arrays.put(
            node.name(),
            node.as(Revealing.class).map(layer -> layer.essential(learned)).orElse(learned));
      }
    }
    return arrays;
  }
}
