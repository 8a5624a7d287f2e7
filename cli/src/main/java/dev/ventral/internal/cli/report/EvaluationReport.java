package dev.ventral.internal.cli.report;

import dev.ventral.image.ImageSource;
import dev.ventral.internal.cli.terminal.EvaluationSummary;
import dev.ventral.internal.cli.terminal.Text;
import dev.ventral.model.Evaluation;
import dev.ventral.model.Findings;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The sections of a page that show how a classifier did. */
public final class EvaluationReport {
  private static final int PAIRS = 10;
  private static final int SUSPECTS = 42;
  private static final List<Double> THRESHOLDS = List.of(0.0, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99);
  private static final int THUMBNAIL_SIDE = 160;

  /** How many of the {@code total} tests of one class were given another, both as indices. */
  record Cell(int label, int predicted, int count, int total) {}

  private EvaluationReport() {}

  public static Page addTo(Page page, Evaluation evaluation) {
    EvaluationSummary summary = new EvaluationSummary(evaluation);
    List<Double> trials = evaluation.trials();
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("mean accuracy per class", summary.accuracy());
    facts.put("of all images right", Text.format("%.1f%%", evaluation.overall()));
    facts.put("classes", Text.format("%,d", evaluation.accuracyByClass().size()));
    facts.put("test images", Text.format("%,d", evaluation.outcomes().size() / trials.size()));
    if (trials.size() > 1) {
      facts.put(
          "range of " + trials.size() + " trials",
          Text.format("%.1f to %.1f", Collections.min(trials), Collections.max(trials)));
    }
    if (evaluation.folds() > 0) {
      facts.put("folds", String.valueOf(evaluation.folds()));
    }
    facts.put("engine", evaluation.engine());
    List<String> classes = evaluation.classes();
    List<Cell> cells = cells(evaluation);
    page.facts(facts);
    summary.notes().forEach(page::paragraph);
    page.section("Accuracy by class")
        .paragraph("Worst first. The dashed line is the mean.")
        .charts(
            List.of(
                Charts.accuracies(
                    evaluation.accuracyByClass().entrySet().stream()
                        .sorted(Map.Entry.comparingByValue())
                        .toList(),
                    evaluation.accuracy())))
        .paragraph(
            "Recall is the share of a class's images that got its label, and precision the share of the images with that label that deserved it.")
        .table(summary.classTable(classes.size()))
        .section("Confusion matrix")
        .paragraph(
            "Each row is a true class, and each column the label given. Blue is right and red is wrong; the darker a cell, the larger its share of the row. Point at a cell for its counts.")
        .charts(List.of(Charts.confusion(classes, cells)));
    evaluation.calibrationError().ifPresent(error -> addConfidence(page, evaluation, error));
    if (evaluation.outcomes().stream().allMatch(Evaluation.Outcome::correct)) {
      return page.section("Mistakes").paragraph("There were none.");
    }
    return page.section("Commonest confusions")
        .table(pairs(cells, classes))
        .section("Most likely to be mislabelled")
        .paragraph(
            "The mistakes in which the image's own class fell furthest behind. Check their labels first.")
        .photographs(suspects(evaluation));
  }

  private static void addConfidence(Page page, Evaluation evaluation, double calibrationError) {
    List<Evaluation.Coverage> curve =
        IntStream.range(0, 100)
            .mapToObj(percent -> evaluation.coverage(percent / 100.0))
            .filter(coverage -> coverage.answered() > 0)
            .distinct()
            .toList();
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("--min-confidence", "answered", "of those, right"));
    for (double threshold : THRESHOLDS) {
      Evaluation.Coverage coverage = evaluation.coverage(threshold);
      rows.add(
          List.of(
              String.valueOf(threshold),
              Text.format("%.1f%%", coverage.answered()),
              coverage.answered() == 0 ? "-" : Text.format("%.1f%%", coverage.right())));
    }
    Findings.Series series =
        new Findings.Series(
            "right",
            curve.stream().map(Evaluation.Coverage::answered).toList(),
            curve.stream().map(Evaluation.Coverage::right).toList());
    page.section("Accuracy against the share answered")
        .paragraph(
            Text.format(
                "predict --min-confidence leaves the doubtful images to a person. Confidence and the share right differ by %.3f on average.",
                calibrationError))
        .charts(
            List.of(
                Charts.lines(new Findings.Chart("", "answered (%)", "right (%)", List.of(series)))))
        .table(rows);
  }

  private static List<Cell> cells(Evaluation evaluation) {
    List<String> classes = evaluation.classes();
    List<Cell> cells = new ArrayList<>();
    evaluation
        .confusion()
        .forEach(
            (label, row) -> {
              int total = row.values().stream().mapToInt(Integer::intValue).sum();
              row.forEach(
                  (predicted, count) ->
                      cells.add(
                          new Cell(
                              Collections.binarySearch(classes, label),
                              Collections.binarySearch(classes, predicted),
                              count,
                              total)));
            });
    return cells;
  }

  private static List<List<String>> pairs(List<Cell> cells, List<String> classes) {
    return Stream.concat(
            Stream.of(List.of("true class", "labelled as", "how often")),
            cells.stream()
                .filter(cell -> cell.label() != cell.predicted())
                .sorted(Comparator.comparingDouble(cell -> -(double) cell.count() / cell.total()))
                .limit(PAIRS)
                .map(
                    cell ->
                        List.of(
                            classes.get(cell.label()),
                            classes.get(cell.predicted()),
                            cell.count() + " of " + cell.total())))
        .toList();
  }

  private static List<Page.Figure> suspects(Evaluation evaluation) {
    return evaluation.suspects().stream()
        .limit(SUSPECTS)
        .map(
            outcome ->
                new Page.Figure(
                    thumbnail(outcome.image()),
                    THUMBNAIL_SIDE,
                    List.of(
                        Text.format("%s as %s", outcome.label(), outcome.predicted()),
                        Text.scoreAndConfidence(outcome.score(), outcome.confidence()),
                        outcome.image().name())))
        .toList();
  }

  private static List<BufferedImage> thumbnail(ImageSource source) {
    try {
      return List.of(
          Pictures.of(source.read(image -> image.overOwnRange().fit(THUMBNAIL_SIDE, 3))));
    } catch (IOException e) {
      // The file has gone or changed since it was scored, and its caption is still of use.
      return List.of();
    }
  }
}
