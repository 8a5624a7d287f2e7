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
import java.util.List;
import java.util.function.Function;

/** Accuracy against the number of positives, and of elements (Li, Wang and Liu 2013). */
public final class FusionSweeps implements Experiment {
  private static final int PUBLISHED_SPLITS = 30;
  private static final Setting<Integer> SPLITS =
      Setting.integer("splits", 10, 1, 1000, "splits of each category; the paper has 30");
  private static final List<String> METHODS = List.of("c2", "sift2", "standardised", "fusion");

  /** The share of C2 in the paper's sweep over elements. */
  private static final double SWEPT_C2_SHARE = 0.75;

  /** The categories for which the paper quotes a point of each curve. */
  private static final List<String> QUOTED = List.of("car_side", "airplanes");

  private static final Sweep POSITIVES =
      new Sweep("positives", List.of(1, 3, 5, 10, 20, 30), 5, List.of(97.8, 95.1));
  private static final Sweep ELEMENTS =
      new Sweep("elements", List.of(2, 10, 50, 200, 500, 1000, 2500), 50, List.of(97.5, 95.5));

  private final Function<String, Recipe> presets;

  /** Uses the presets as they are. */
  public FusionSweeps() {
    this(Recipe::preset);
  }

  FusionSweeps(Function<String, Recipe> presets) {
    this.presets = presets;
  }

  /** What is varied and over which values, and the paper's accuracy of fusion at one of them. */
  private record Sweep(
      String unit, List<Integer> points, int quotedPoint, List<Double> published) {}

  @Override
  public String name() {
    return "fusion-sweeps";
  }

  @Override
  public String description() {
    return "Category against background, with fewer positive images and with fewer elements";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(SPLITS, FusionBinary.SUBSETS);
  }

  @Override
  public Findings run(Path folder, Settings settings, Job job) throws IOException {
    FusionData data = new FusionData(folder, presets, job);
    AgainstBackground task = new AgainstBackground(data, job);
    Array c2 = data.features(task.images(), "hmax");
    Array sift2 = data.features(task.images(), "sift2");
    int splits = settings.get(SPLITS);
    int subsets = settings.get(FusionBinary.SUBSETS);
    List<Findings.Row> quoted = new ArrayList<>();
    List<Findings.Table> tables = new ArrayList<>();
    List<Findings.Chart> charts = new ArrayList<>();
    for (Sweep sweep : List.of(POSITIVES, ELEMENTS)) {
      List<Findings.Row> rows = new ArrayList<>();
      List<Findings.Series> curves = new ArrayList<>();
      for (String method : METHODS) {
        List<Double> curve = new ArrayList<>();
        for (int point : sweep.points) {
          String name = "%s with %d %s".formatted(method, point, sweep.unit);
          AgainstBackground.Accuracies found =
              sweep.equals(POSITIVES)
                  ? task.score(
                      "scoring " + name,
                      point,
                      splits,
                      scorer(method, c2, sift2, FusionTrial.ELEMENTS, FusionTrial.C2_SHARE)
                          .over(subsets))
                  : task.score(
                      "scoring " + name,
                      AgainstBackground.POSITIVES,
                      splits,
                      scorer(method, c2, sift2, point, SWEPT_C2_SHARE).over(subsets));
          rows.add(FusionTrial.row(name, found.means(), null));
          curve.add(Scorer.mean(found.means()));
          if (method.equals("fusion") && point == sweep.quotedPoint) {
            QUOTED.forEach(
                category ->
                    quoted.add(
                        FusionTrial.row(
                            category + " " + name,
                            found.of(category),
                            sweep.published.get(QUOTED.indexOf(category)))));
          }
        }
        curves.add(
            new Findings.Series(
                method, sweep.points.stream().map(Integer::doubleValue).toList(), curve));
      }
      String title = "Mean accuracy over eight categories, by the number of " + sweep.unit;
      tables.add(new Findings.Table(title + " (%)", rows));
      charts.add(new Findings.Chart(title, sweep.unit, "accuracy (%)", curves));
    }
    tables.add(0, new Findings.Table("The points that the paper quotes (%)", quoted));
    return new Findings(tables, charts, List.of(), notes(splits, subsets));
  }

  private List<String> notes(int splits, int subsets) {
    List<String> notes =
        new ArrayList<>(
            List.of(
                AgainstBackground.NOTE,
                "Positions are on the grid. C2 or SIFT2 alone has at most 2,000 elements."));
    if (splits < PUBLISHED_SPLITS) {
      notes.add(
          "This ran %d split(s), not the paper's %d; --set %s.splits=%2$d gives the full size."
              .formatted(splits, PUBLISHED_SPLITS, name()));
    }
    FusionBinary.subsetsNote(name(), subsets).forEach(notes::add);
    return notes;
  }

  private static AgainstBackground.Classifier scorer(
      String method, Array c2, Array sift2, int elements, double c2Share) {
    return (trial, random) ->
        trial.linear(
            switch (method) {
              case "c2" -> Rows.of(trial.subset(c2, elements, random));
              case "sift2" -> Rows.of(trial.subset(sift2, elements, random));
              case "standardised" -> trial.combine(c2, sift2, elements, c2Share, random);
              default -> trial.fuse(trial.combine(c2, sift2, elements, c2Share, random));
            });
  }
}
