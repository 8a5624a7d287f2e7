package dev.ventral.internal.cli.terminal;

import dev.ventral.model.Evaluation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An evaluation in words, in tables and as JSON. */
public final class EvaluationSummary {
  /** A confusion matrix of more classes does not fit a terminal. */
  private static final int MOST_CLASSES = 12;

  private static final int WEAKEST_NAMED = 3;
  private static final double USUAL_CONFIDENCE = 0.9;

  private final Evaluation evaluation;
  private final Map<String, Double> recalls;
  private final Map<String, Double> precisions;
  private final Map<String, Map<String, Integer>> confusion;

  public EvaluationSummary(Evaluation evaluation) {
    this.evaluation = evaluation;
    this.recalls = evaluation.accuracyByClass();
    this.precisions = evaluation.precisionByClass();
    this.confusion = evaluation.confusion();
  }

  public Json json() {
    return new Json()
        .put("accuracy", evaluation.accuracy())
        .put("deviation", evaluation.deviation())
        .put("overall", evaluation.overall())
        .put("trials", evaluation.trials().size())
        .put("folds", evaluation.folds() == 0 ? null : evaluation.folds())
        .put("engine", evaluation.engine())
        .put("accuracies", evaluation.trials())
        .put("classes", recalls)
        .put("precision", forEveryClass(precisions))
        .put("recall", forEveryClass(recalls))
        .put("confusion", confusion)
        .put("calibration", Text.float32(evaluation.calibrationError()))
        .put("excluded", evaluation.leftOut())
        .put("seen", evaluation.seenUnlabelled());
  }

  /** Returns the line that gives the accuracy and what it was measured on. */
  public String headline() {
    int trials = evaluation.trials().size();
    return Text.format(
        "Accuracy: %s (mean over %s, %s%s%s, on %s)\n",
        accuracy(),
        Text.count(recalls.size(), "class"),
        Text.count(evaluation.outcomes().size() / trials, "test image"),
        trials == 1 ? "" : " in each of " + trials + " trials",
        evaluation.folds() == 0 ? "" : " in " + evaluation.folds() + " folds",
        evaluation.engine());
  }

  /** Returns all that a terminal shows. */
  public String text() {
    StringBuilder text = new StringBuilder(headline());
    text.append(Text.format("Overall: %.1f%% of the images are right\n", evaluation.overall()));
    evaluation.calibrationError().ifPresent(error -> text.append(confidence(error)));
    List<String> weakest = weakestFirst();
    if (recall(weakest.get(0)) < 100) {
      text.append(
          weakest.stream()
              .filter(label -> recall(label) < 100)
              .limit(WEAKEST_NAMED)
              .map(label -> Text.printable(label) + " " + percent(recall(label)))
              .collect(Collectors.joining(", ", "Weakest: ", "\n")));
    }
    text.append('\n').append(Text.table(classTable(MOST_CLASSES))).append('\n');
    if (evaluation.classes().size() <= MOST_CLASSES) {
      text.append(Text.table(confusionTable()));
    } else {
      text.append("--json and --report have every class, and the confusion matrix.\n");
    }
    return text.toString();
  }

  /** Returns the accuracy, with its deviation if there were several trials. */
  public String accuracy() {
    return percent(evaluation.accuracy())
        + (evaluation.trials().size() == 1 ? "" : Text.format(" ± %.1f", evaluation.deviation()));
  }

  /** Returns what a reader must know about the images that the model had met. */
  public List<String> notes() {
    List<String> notes = new ArrayList<>();
    if (evaluation.leftOut() > 0) {
      notes.add(
          "Left out %s that trained the classifier."
              .formatted(Text.count(evaluation.leftOut(), "image")));
    }
    if (evaluation.seenUnlabelled() > 0) {
      notes.add(
          "The features were learned from %s among those scored, without labels."
              .formatted(Text.count(evaluation.seenUnlabelled(), "image")));
    }
    if (evaluation.folds() > 0) {
      evaluation.trainingCounts().entrySet().stream()
          .filter(count -> count.getValue() == 1)
          .map(count -> Text.printable(count.getKey()))
          .map("Class '%s' has one image and none left to learn from, so it scores 0."::formatted)
          .forEach(notes::add);
    }
    return notes;
  }

  /** Returns a header, and a row for each of the weakest tested classes. */
  public List<List<String>> classTable(int most) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("class", "recall", "precision", "training", "tested", "most taken for"));
    for (String label : weakestFirst().stream().limit(most).toList()) {
      Map<String, Integer> given = given(label);
      Integer training = evaluation.trainingCounts().get(label);
      rows.add(
          List.of(
              label,
              percent(recall(label)),
              percent(precisions.get(label)),
              training == null ? "-" : training.toString(),
              String.valueOf(given.values().stream().mapToInt(Integer::intValue).sum()),
              given.entrySet().stream()
                  .filter(cell -> !cell.getKey().equals(label))
                  .max(Map.Entry.comparingByValue())
                  .map(cell -> cell.getKey() + " (" + cell.getValue() + ")")
                  .orElse("")));
    }
    return rows;
  }

  private List<List<String>> confusionTable() {
    List<String> classes = evaluation.classes();
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        Stream.concat(
                Stream.of("true class, labelled as"),
                classes.stream().map(label -> "#" + (classes.indexOf(label) + 1)))
            .toList());
    for (String label : classes) {
      rows.add(
          Stream.concat(
                  Stream.of("#" + rows.size() + " " + label),
                  classes.stream().map(other -> given(label).getOrDefault(other, 0).toString()))
              .toList());
    }
    return rows;
  }

  private String confidence(double calibrationError) {
    Evaluation.Coverage sure = evaluation.coverage(USUAL_CONFIDENCE);
    return Text.format(
        "Confidence: %s reach %s%s (calibration error %.3f)\n",
        percent(sure.answered()),
        USUAL_CONFIDENCE,
        sure.answered() == 0 ? "" : ", and " + percent(sure.right()) + " of those are right",
        calibrationError);
  }

  private List<String> weakestFirst() {
    return recalls.keySet().stream().sorted(Comparator.comparingDouble(this::recall)).toList();
  }

  private double recall(String label) {
    return Objects.requireNonNull(recalls.get(label));
  }

  private Map<String, Integer> given(String label) {
    return confusion.getOrDefault(label, Map.of());
  }

  private Map<String, @Nullable Double> forEveryClass(Map<String, Double> shares) {
    Map<String, @Nullable Double> all = new LinkedHashMap<>();
    evaluation.classes().forEach(label -> all.put(label, shares.get(label)));
    return all;
  }

  private static String percent(@Nullable Double share) {
    return share == null ? "-" : Text.format("%.1f%%", share);
  }
}
