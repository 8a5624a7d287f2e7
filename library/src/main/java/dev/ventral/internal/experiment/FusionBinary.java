package dev.ventral.internal.experiment;

import dev.ventral.engine.Array;
import dev.ventral.internal.fit.Scorer;
import dev.ventral.job.Job;
import dev.ventral.layer.Rows;
import dev.ventral.layer.Setting;
import dev.ventral.layer.Settings;
import dev.ventral.model.Experiment;
import dev.ventral.model.Findings;
import dev.ventral.model.Recipe;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The category-against-background table of Li, Wang and Liu (2013). */
public final class FusionBinary implements Experiment {
  /** The random subsets of elements that the paper tries on each split. */
  static final int PUBLISHED_SUBSETS = 20;

  static final Setting<Integer> SUBSETS =
      Setting.integer(
          "subsets", 1, 1, 1000, "random choices of elements on each split; the paper has 20");

  private static final Setting<Integer> SPLITS =
      Setting.integer("splits", 30, 1, 1000, "splits of each category; the paper has 30");

  /** For each feature, the paper's accuracy on each category. */
  private static final Map<String, List<Double>> PUBLISHED =
      Map.of(
          "c2", List.of(80.92, 81.12, 79.69, 77.83, 97.37, 96.74, 79.47, 77.54),
          "sift2", List.of(82.20, 83.47, 80.05, 78.97, 97.54, 97.03, 82.53, 79.41),
          "concatenated", List.of(85.15, 84.58, 81.30, 78.91, 97.91, 97.35, 83.49, 80.58),
          "slf", List.of(83.55, 84.61, 82.67, 79.54, 97.04, 97.68, 82.96, 81.09),
          "v1like", List.of(85.97, 85.74, 83.55, 80.57, 98.23, 98.14, 83.98, 84.47),
          "fusion", List.of(88.79, 88.33, 86.81, 82.81, 99.29, 98.00, 87.29, 84.38));

  private final Function<String, Recipe> presets;

  /** Uses the presets as they are. */
  public FusionBinary() {
    this(Recipe::preset);
  }

  FusionBinary(Function<String, Recipe> presets) {
    this.presets = presets;
  }

  @Override
  public String name() {
    return "fusion-binary";
  }

  @Override
  public String description() {
    return "Eight Caltech-101 categories against the background: C2, SIFT2, their fusion and two baselines";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(SPLITS, SUBSETS);
  }

  @Override
  public Findings run(Path folder, Settings settings, Job job) throws IOException {
    FusionData data = new FusionData(folder, presets, job);
    AgainstBackground task = new AgainstBackground(data, job);
    int subsets = settings.get(SUBSETS);
    BiFunction<String, AgainstBackground.Classifier, AgainstBackground.Accuracies> score =
        (name, scorer) ->
            task.score(
                "scoring " + name, AgainstBackground.POSITIVES, settings.get(SPLITS), scorer);

    Map<String, AgainstBackground.Accuracies> grid = new LinkedHashMap<>();
    scorers(data.features(task.images(), "hmax"), data.features(task.images(), "sift2"), subsets)
        .forEach((name, scorer) -> grid.put(name, score.apply(name, scorer)));
    for (String baseline : List.of("slf", "v1like")) {
      grid.put(baseline, score.apply(baseline, alone(data.features(task.images(), baseline))));
    }
    Map<String, AgainstBackground.Classifier> atRegions =
        scorers(
            data.features(task.images(), "hmax", "c2.positions=hessian-affine"),
            data.features(task.images(), "sift2", "sift2.positions=hessian-affine"),
            subsets);
    List<Findings.Row> regionRows =
        Stream.of("c2", "sift2", "fusion")
            .map(
                name ->
                    FusionTrial.row(
                        name + " at regions",
                        score
                            .apply(
                                name + " at regions", Objects.requireNonNull(atRegions.get(name)))
                            .means(),
                        publishedMean(name)))
            .toList();
    return findings(grid, regionRows, subsets);
  }

  /** Says that an experiment ran with fewer subsets than the paper, if it did. */
  static Stream<String> subsetsNote(String experiment, int subsets) {
    return Stream.of(
            "Each split tries %d random subset(s) of elements, not the paper's %d; --set %s.subsets=%2$d gives the full size."
                .formatted(subsets, PUBLISHED_SUBSETS, experiment))
        .filter(note -> subsets < PUBLISHED_SUBSETS);
  }

  private Findings findings(
      Map<String, AgainstBackground.Accuracies> grid, List<Findings.Row> regionRows, int subsets) {
    List<String> order =
        List.of(
            "c2",
            "sift2",
            "concatenated",
            "standardised",
            "slf",
            "v1like",
            "fusion",
            "even fusion");
    Function<String, AgainstBackground.Accuracies> of =
        name -> Objects.requireNonNull(grid.get(name));
    List<Findings.Table> tables = new ArrayList<>();
    tables.add(
        new Findings.Table(
            "Mean accuracy over eight categories, on the grid (%)",
            order.stream()
                .map(name -> FusionTrial.row(name, of.apply(name).means(), publishedMean(name)))
                .toList()));
    tables.add(
        new Findings.Table(
            "Mean accuracy at Hessian-Affine positions, as published (%)", regionRows));
    tables.add(
        new Findings.Table(
            "Gain of fusion in points, with its standard error across categories",
            List.of(
                gain("concatenated", of.apply("fusion"), of.apply("concatenated")),
                gain("standardised", of.apply("fusion"), of.apply("standardised")))));
    for (String category : FusionData.CATEGORIES) {
      tables.add(
          new Findings.Table(
              "Accuracy on %s, on the grid (%%)".formatted(category),
              order.stream()
                  .map(
                      name ->
                          FusionTrial.row(
                              category + " " + name,
                              of.apply(name).of(category),
                              published(name, category)))
                  .toList()));
    }
    Stream<String> notes =
        Stream.of(
            AgainstBackground.NOTE,
            FusionTrial.SHARES_NOTE,
            "Every row but 'concatenated' standardises its elements. The published figures are at Hessian-Affine positions.");
    return new Findings(
        tables, List.of(), List.of(), Stream.concat(notes, subsetsNote(name(), subsets)).toList());
  }

  /** Returns what is scored of C2 and SIFT2. The combinations all draw the same elements. */
  private static Map<String, AgainstBackground.Classifier> scorers(
      Array c2, Array sift2, int subsets) {
    BiFunction<Double, BiFunction<FusionTrial, Rows, Double>, AgainstBackground.Classifier>
        combined =
            (c2Share, method) -> {
              AgainstBackground.Classifier once =
                  (trial, random) ->
                      method.apply(
                          trial, trial.combine(c2, sift2, FusionTrial.ELEMENTS, c2Share, random));
              return once.over(subsets);
            };
    Map<String, AgainstBackground.Classifier> scorers = new LinkedHashMap<>();
    scorers.put("c2", alone(c2));
    scorers.put("sift2", alone(sift2));
    scorers.put("concatenated", combined.apply(FusionTrial.C2_SHARE, FusionTrial::linearRaw));
    scorers.put("standardised", combined.apply(FusionTrial.C2_SHARE, FusionTrial::linear));
    scorers.put("fusion", combined.apply(FusionTrial.C2_SHARE, FusionTrial::linearFused));
    scorers.put("even fusion", combined.apply(FusionTrial.EVEN_SHARE, FusionTrial::linearFused));
    return scorers;
  }

  private static AgainstBackground.Classifier alone(Array feature) {
    return (trial, random) -> trial.linear(trial.whole(feature));
  }

  private static Findings.Row gain(
      String rival, AgainstBackground.Accuracies fusion, AgainstBackground.Accuracies other) {
    List<Double> gains =
        FusionData.CATEGORIES.stream()
            .map(category -> Scorer.mean(fusion.of(category)) - Scorer.mean(other.of(category)))
            .toList();
    Double theirs = publishedMean(rival);
    return new Findings.Row(
        "fusion over " + rival,
        Scorer.mean(gains),
        Scorer.deviation(gains) / Math.sqrt(gains.size()),
        theirs == null
            ? null
            : hundredths(Objects.requireNonNull(publishedMean("fusion")) - theirs));
  }

  private static @Nullable Double published(String name, String category) {
    List<Double> column = PUBLISHED.get(name);
    return column == null ? null : column.get(FusionData.CATEGORIES.indexOf(category));
  }

  private static @Nullable Double publishedMean(String name) {
    List<Double> column = PUBLISHED.get(name);
    return column == null ? null : hundredths(Scorer.mean(column));
  }

  private static double hundredths(double value) {
    return Math.round(100 * value) / 100.0;
  }
}
