package dev.ventral.internal.experiment;

import dev.ventral.dataset.Dataset;
import dev.ventral.internal.classify.LinearType;
import dev.ventral.internal.classify.Loss;
import dev.ventral.internal.dataset.Layouts;
import dev.ventral.internal.fit.Corpus;
import dev.ventral.internal.fit.Fitter;
import dev.ventral.internal.fit.Splits;
import dev.ventral.internal.graph.Graph;
import dev.ventral.internal.graph.Node;
import dev.ventral.internal.run.Runner;
import dev.ventral.job.Job;
import dev.ventral.layer.Setting;
import dev.ventral.layer.Settings;
import dev.ventral.model.Experiment;
import dev.ventral.model.Findings;
import dev.ventral.model.Recipe;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** M-HMP on Caltech-101 (Bo, Ren and Fox 2013): each path alone, and their combinations. */
public final class MhmpCaltech101 implements Experiment {
  private static final List<String> PATHS = List.of("a1", "a2", "b1", "b2", "b3");
  private static final List<String> DEEP_PATHS = List.of("a2", "b2", "b3");

  private static final String SOFT = "-soft";
  private static final int CLASSES_SHOWN = 6;
  private static final double PUBLISHED = 82.5;
  private static final double PUBLISHED_B1 = 73.1;

  private static final Setting<Integer> ATOMS = HmpSettings.atoms(1000);
  private static final Setting<Integer> B1_STRIDE =
      Setting.integer(
          "b1-stride",
          0,
          0,
          36,
          "step between B1's patches, which the paper leaves open; 0 for the preset's");
  private static final Setting<String> PRESET =
      Setting.choice("preset", List.of("mhmp-dense", "mhmp"), "the preset whose paths are scored");
  private static final Setting<Boolean> PUBLISHED_NORMALIZER =
      Setting.flag(
          "published-normalizer",
          false,
          "also run the deep paths with the paper's sqrt(norm^2 + 0.1), beside max(norm, 0.1)");
  private static final Setting<Boolean> BEST =
      Setting.flag(
          "best",
          false,
          "also score the preset best, which adds Fisher vectors to the dense paths");

  private final UnaryOperator<Recipe> adjustment;

  /** Uses the presets as they are. */
  public MhmpCaltech101() {
    this(UnaryOperator.identity());
  }

  MhmpCaltech101(UnaryOperator<Recipe> adjustment) {
    this.adjustment = adjustment;
  }

  @Override
  public String name() {
    return "mhmp-caltech101";
  }

  @Override
  public String description() {
    return "M-HMP on Caltech-101: each path, and their combinations";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(
        PRESET,
        HmpSettings.TRAIN,
        HmpSettings.TEST,
        HmpSettings.TRIALS,
        HmpSettings.SIZE,
        ATOMS,
        LinearType.C,
        B1_STRIDE,
        PUBLISHED_NORMALIZER,
        BEST);
  }

  @Override
  public Findings run(Path data, Settings settings, Job job) throws IOException {
    if (settings.get(BEST) && !settings.get(PRESET).equals(PRESET.fallback())) {
      throw new IllegalArgumentException(
          "best is built on mhmp-dense; leave out either best or preset");
    }
    Dataset images = Layouts.caltech101(data);
    images.skipped().forEach(job::skip);
    Recipe recipe =
        adjustment.apply(recipe(settings.get(BEST) ? "best" : settings.get(PRESET), settings));
    Map<String, Map<String, Object>> layers = HmpSettings.tables(recipe);
    // Every path is scored, also one that best leaves out.
    HmpSettings.tables(recipe(settings.get(PRESET), settings)).forEach(layers::putIfAbsent);
    Graph graph = withSoftPaths(layers);
    try (Runner runner = new Runner(graph, Map.of(), job);
        Corpus pool = Corpus.forInputs(runner, PATHS)) {
      int count = settings.get(HmpSettings.TRIALS);
      Splits splits =
          new Splits(
              runner,
              images.entries(),
              pool,
              settings.get(HmpSettings.TRAIN),
              settings.get(HmpSettings.TEST),
              count);
      List<Splits.Split> drawn = IntStream.range(0, count).mapToObj(splits::trial).toList();
      double cost = settings.get(LinearType.C);
      GramTrials trials = new GramTrials(pool, drawn, new Loss(cost, true), job);
      Function<List<String>, Map<String, float[][]>> gramsOf =
          paths -> {
            paths.forEach(path -> new Fitter(runner, path).fitBody(pool.select(splits.anchored())));
            return GramTrials.grams(runner, pool, paths);
          };

      Map<String, float[][]> grams = gramsOf.apply(PATHS);
      Map<String, GramTrials.Accuracy> alone = new LinkedHashMap<>();
      PATHS.forEach(path -> alone.put(path, trials.score(chosen(grams, List.of(path)))));
      List<Findings.Row> rows = new ArrayList<>();
      alone.forEach(
          (path, accuracy) ->
              rows.add(accuracy.row(path, path.equals("b1") ? PUBLISHED_B1 : null)));
      rows.add(trials.score(chosen(grams, List.of("a1", "a2"))).row("a1+a2", null));
      rows.add(trials.score(chosen(grams, List.of("b1", "b2", "b3"))).row("b1+b2+b3", null));
      rows.add(trials.score(chosen(grams, PATHS)).row(settings.get(PRESET), PUBLISHED));
      List<Findings.Table> tables =
          new ArrayList<>(
              List.of(
                  new Findings.Table("Mean per-class accuracy on Caltech-101, in percent", rows),
                  disagreements(trials.classes(), alone)));

      List<String> notes =
          new ArrayList<>(
              HmpSettings.departures(
                  settings,
                  List.of(
                      HmpSettings.TRAIN,
                      HmpSettings.TEST,
                      HmpSettings.TRIALS,
                      HmpSettings.SIZE,
                      ATOMS)));
      notes.add(
          "Bo's released demos score the share of all test images that are right. That the paper did so too is an inference.");
      notes.add(
          "Dictionaries learn from 30,000 to 150,000 samples in 10 to 30 iterations; the paper's B1 had 1,000,000 and 100. Evaluate the preset mhmp with other samples and iterations to change that.");
      if (settings.get(BEST)) {
        GramTrials leastSquares = new GramTrials(pool, drawn, new Loss(cost, false), job);
        List<String> joined = graph.node(recipe.featureLayer()).inputs();
        List<String> added = joined.stream().filter(path -> !PATHS.contains(path)).toList();
        List<String> kept = joined.stream().filter(PATHS::contains).toList();
        tables.add(bestTable(leastSquares, gramsOf.apply(added), chosen(grams, kept)));
      }
      if (settings.get(PUBLISHED_NORMALIZER)) {
        Map<String, float[][]> soft =
            gramsOf.apply(DEEP_PATHS.stream().map(path -> path + SOFT).toList());
        tables.add(softTable(trials, soft, chosen(grams, List.of("a1", "b1"))));
      } else {
        notes.add(
            "Upper layers divide by max(norm, 0.1). Set published-normalizer = true to add the paper's divisor.");
      }
      return new Findings(tables, List.of(), List.of(), notes);
    }
  }

  private static Recipe recipe(String preset, Settings settings) {
    Recipe recipe = HmpSettings.recipe(preset, settings.get(HmpSettings.SIZE), settings.get(ATOMS));
    return settings.get(B1_STRIDE) == 0
        ? recipe
        : recipe.set("b1-codes.stride=" + settings.get(B1_STRIDE));
  }

  private static Findings.Table bestTable(
      GramTrials trials, Map<String, float[][]> fisher, List<float[][]> paths) {
    List<Findings.Row> rows = eachAlone(trials, fisher);
    rows.add(trials.score(paths).row("its paths of M-HMP", null));
    GramTrials.Accuracy best =
        trials.score(Stream.concat(paths.stream(), fisher.values().stream()).toList());
    rows.add(best.row("best", null));
    // The preset's settings were chosen on the training images of the first trial at seed 0.
    rows.add(best.firstTrial().row("best, first trial", null));
    return new Findings.Table("The preset best and its parts, by least squares", rows);
  }

  private static List<Findings.Row> eachAlone(GramTrials trials, Map<String, float[][]> grams) {
    List<Findings.Row> rows = new ArrayList<>();
    grams.forEach((path, gram) -> rows.add(trials.score(List.<float[][]>of(gram)).row(path, null)));
    return rows;
  }

  private static Findings.Table softTable(
      GramTrials trials, Map<String, float[][]> soft, List<float[][]> shallow) {
    List<Findings.Row> rows = eachAlone(trials, soft);
    rows.add(
        trials
            .score(Stream.concat(shallow.stream(), soft.values().stream()).toList())
            .row("mhmp" + SOFT, PUBLISHED));
    return new Findings.Table("The same with the published normaliser", rows);
  }

  private static Findings.Table disagreements(
      List<String> classes, Map<String, GramTrials.Accuracy> paths) {
    ToDoubleFunction<Integer> spread =
        label -> {
          var accuracies =
              paths.values().stream().mapToDouble(path -> path.ofClass(label)).summaryStatistics();
          return accuracies.getMax() - accuracies.getMin();
        };
    List<Findings.Row> rows = new ArrayList<>();
    IntStream.range(0, classes.size())
        .boxed()
        .sorted(Comparator.comparingDouble(spread).reversed())
        .limit(CLASSES_SHOWN)
        .forEachOrdered(
            label ->
                paths.forEach(
                    (path, accuracy) ->
                        rows.add(
                            new Findings.Row(
                                classes.get(label) + " " + path,
                                accuracy.ofClass(label),
                                null,
                                null))));
    return new Findings.Table("The classes on which the paths differ most, in percent", rows);
  }

  /**
   * Adds a twin of every layer from the first upper dictionary on, with the published normaliser.
   */
  private static Graph withSoftPaths(Map<String, Map<String, Object>> tables) {
    for (Node node : Graph.of(tables).ancestry(DEEP_PATHS)) {
      Map<String, Object> twin = node.table();
      List<String> inputs =
          node.inputs().stream()
              .map(input -> tables.containsKey(input + SOFT) ? input + SOFT : input)
              .toList();
      if (twin.replace("normalizer", "floored", "soft") || !inputs.equals(node.inputs())) {
        twin.put("inputs", inputs);
        tables.put(node.name() + SOFT, twin);
      }
    }
    return Graph.of(tables);
  }

  private static List<float[][]> chosen(Map<String, float[][]> grams, List<String> paths) {
    return paths.stream().map(path -> Objects.requireNonNull(grams.get(path))).toList();
  }
}
