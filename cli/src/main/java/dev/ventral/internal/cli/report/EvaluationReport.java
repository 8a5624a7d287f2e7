package dev.ventral.internal.cli.report;

import dev.ventral.image.ImageSource;
import dev.ventral.internal.cli.terminal.Text;
import dev.ventral.model.Evaluation;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The sections of a page that show how a classifier did. */
public final class EvaluationReport {
  private static final int PAIRS = 10;
  private static final int MISTAKES = 42;
  private static final int THUMBNAIL_SIDE = 160;

  /** How many of the {@code total} tests of one class were given another, both as indices. */
  record Cell(int label, int predicted, int count, int total) {}

  private EvaluationReport() {}

  public static Page addTo(Page page, Evaluation evaluation) {
    List<Double> trials = evaluation.trials();
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("mean accuracy per class", accuracy(evaluation));
    facts.put("classes", Text.format("%,d", evaluation.accuracyByClass().size()));
    facts.put("test images", Text.format("%,d", evaluation.outcomes().size() / trials.size()));
    if (trials.size() > 1) {
      facts.put(
          "range of " + trials.size() + " trials",
          Text.format("%.1f to %.1f", Collections.min(trials), Collections.max(trials)));
    }
    facts.put("engine", evaluation.engine());
    List<String> classes = evaluation.classes();
    List<Cell> cells = cells(evaluation.outcomes(), classes);
    page.facts(facts)
        .section("Accuracy by class")
        .paragraph("Worst first. The dashed line is the mean.")
        .charts(
            List.of(
                Charts.accuracies(
                    evaluation.accuracyByClass().entrySet().stream()
                        .sorted(Map.Entry.comparingByValue())
                        .toList(),
                    evaluation.accuracy())))
        .section("Confusion matrix")
        .paragraph(
            "Each row is a true class, and each column the label given. Blue is right and red is wrong; the darker a cell, the larger its share of the row. Point at a cell for its counts.")
        .charts(List.of(Charts.confusion(classes, cells)));
    if (evaluation.outcomes().stream().allMatch(Evaluation.Outcome::correct)) {
      return page.section("Mistakes").paragraph("There were none.");
    }
    return page.section("Commonest confusions")
        .table(pairs(cells, classes))
        .section("Most confident mistakes")
        .paragraph("Wrong labels with the highest scores. Mislabelled images tend to show up here.")
        .photographs(mistakes(evaluation));
  }

  private static List<Cell> cells(List<Evaluation.Outcome> outcomes, List<String> classes) {
    Map<String, Map<String, Integer>> counts = new TreeMap<>();
    outcomes.forEach(
        outcome ->
            counts
                .computeIfAbsent(outcome.label(), label -> new TreeMap<>())
                .merge(outcome.predicted(), 1, Integer::sum));
    List<Cell> cells = new ArrayList<>();
    counts.forEach(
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

  private static List<Page.Figure> mistakes(Evaluation evaluation) {
    // Several trials can make the same mistake.
    Map<String, Evaluation.Outcome> byImage = new LinkedHashMap<>();
    evaluation.outcomes().stream()
        .filter(outcome -> !outcome.correct())
        .sorted(Comparator.comparingDouble(Evaluation.Outcome::score).reversed())
        .forEachOrdered(outcome -> byImage.putIfAbsent(outcome.image().name(), outcome));
    return byImage.values().stream()
        .limit(MISTAKES)
        .map(
            outcome ->
                new Page.Figure(
                    thumbnail(outcome.image()),
                    THUMBNAIL_SIDE,
                    List.of(
                        Text.format("%s as %s", outcome.label(), outcome.predicted()),
                        Text.format("score %.2f", outcome.score()),
                        outcome.image().name())))
        .toList();
  }

  private static List<BufferedImage> thumbnail(ImageSource source) {
    try {
      return List.of(Pictures.of(source.read(image -> image.fit(THUMBNAIL_SIDE, 3))));
    } catch (IOException e) {
      // The file has gone or changed since it was scored, and its caption is still of use.
      return List.of();
    }
  }

  /** Returns the accuracy, with its deviation if there were several trials. */
  public static String accuracy(Evaluation evaluation) {
    return Text.format("%.1f%%", evaluation.accuracy())
        + (evaluation.trials().size() == 1 ? "" : Text.format(" ± %.1f", evaluation.deviation()));
  }
}
