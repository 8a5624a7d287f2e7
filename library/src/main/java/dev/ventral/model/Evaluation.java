package dev.ventral.model;

import dev.ventral.dataset.Dataset;
import dev.ventral.image.ImageSource;
import dev.ventral.internal.fit.Scorer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How a classifier did on test images, over one or more trials. */
public final class Evaluation {
  private final String engine;
  private final List<Outcome> outcomes;

  /**
   * One test image in one trial.
   *
   * @param trial the trial, from 0
   * @param image the image
   * @param label its true class
   * @param predicted the class that it was given
   * @param score that class's decision value
   */
  public record Outcome(
      int trial, ImageSource image, String label, String predicted, double score) {
    /** Returns whether the prediction was right. */
    public boolean correct() {
      return label.equals(predicted);
    }

    static Outcome of(int trial, Dataset.Entry truth, Prediction prediction) {
      return new Outcome(
          trial,
          truth.image(),
          Objects.requireNonNull(truth.label()),
          prediction.label(),
          prediction.score());
    }
  }

  Evaluation(String engine, List<Outcome> outcomes) {
    if (outcomes.isEmpty()) {
      throw new IllegalArgumentException("there is no readable, labelled image to test on");
    }
    this.engine = engine;
    this.outcomes = List.copyOf(outcomes);
  }

  /** Returns the mean per-class accuracy in percent, averaged over trials. */
  public double accuracy() {
    return Scorer.mean(trials());
  }

  /** Returns the sample standard deviation of the trials' accuracies; 0 for one trial. */
  public double deviation() {
    return Scorer.deviation(trials());
  }

  /** Returns each trial's mean per-class accuracy, in percent. */
  public List<Double> trials() {
    return outcomes.stream()
        .collect(Collectors.groupingBy(Outcome::trial, TreeMap::new, Collectors.toList()))
        .values()
        .stream()
        .map(trial -> Scorer.mean(byClass(trial).values()))
        .toList();
  }

  /** Returns the accuracy of each tested class over all trials, in percent. */
  public Map<String, Double> accuracyByClass() {
    return byClass(outcomes);
  }

  /** Returns every class that was tested or predicted, sorted. */
  public List<String> classes() {
    return outcomes.stream()
        .flatMap(outcome -> Stream.of(outcome.label(), outcome.predicted()))
        .distinct()
        .sorted()
        .toList();
  }

  /** Returns what became of each test image in each trial. */
  public List<Outcome> outcomes() {
    return outcomes;
  }

  /** Returns the name of the engine that did the work. */
  public String engine() {
    return engine;
  }

  private static Map<String, Double> byClass(List<Outcome> outcomes) {
    return outcomes.stream()
        .collect(
            Collectors.groupingBy(
                Outcome::label,
                TreeMap::new,
                Collectors.averagingDouble(outcome -> outcome.correct() ? 100 : 0)));
  }
}
