package dev.ventral.model;

import dev.ventral.dataset.Dataset;
import dev.ventral.image.ImageSource;
import dev.ventral.internal.fit.Scorer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How a classifier did on test images, over one or more trials. Shares are in percent. */
public final class Evaluation {
  private static final int CALIBRATION_BINS = 15;

  private final String engine;
  private final List<Outcome> outcomes;
  private final List<String> classes;
  private final Map<String, Integer> trainingCounts;
  private final int folds;
  private final int leftOut;
  private final int seenUnlabelled;

  /**
   * One test image in one trial.
   *
   * @param trial the trial, from 0
   * @param image the image
   * @param label its true class
   * @param predicted the class that it was given
   * @param score that class's decision value
   * @param confidence the probability that the classifier gave to being right, if any
   * @param shortfall how far the true class's decision value is below the midpoint of the best and
   *     the mean value; 0 if the classifier lacks the class
   */
  public record Outcome(
      int trial,
      ImageSource image,
      String label,
      String predicted,
      double score,
      OptionalDouble confidence,
      double shortfall) {
    /** Makes an outcome with no confidence. */
    public Outcome(int trial, ImageSource image, String label, String predicted, double score) {
      this(trial, image, label, predicted, score, OptionalDouble.empty(), 0);
    }

    /** Returns whether the prediction was right. */
    public boolean correct() {
      return label.equals(predicted);
    }

    static Outcome of(int trial, Dataset.Entry truth, Prediction prediction) {
      String label = Objects.requireNonNull(truth.label());
      // A class that merely came second is a likelier label than one that is among the crowd.
      double midpoint =
          (prediction.score()
                  + prediction.ranking().stream()
                      .mapToDouble(Prediction.Score::value)
                      .average()
                      .orElseThrow())
              / 2;
      return new Outcome(
          trial,
          truth.image(),
          label,
          prediction.label(),
          prediction.score(),
          prediction.confidence(),
          prediction.ranking().stream()
              .filter(score -> score.label().equals(label))
              .mapToDouble(score -> midpoint - score.value())
              .findAny()
              .orElse(0));
    }
  }

  /**
   * What a least confidence would do.
   *
   * @param answered the share of the images that reach it
   * @param right the share of those that are right; NaN if there are none
   */
  public record Coverage(double answered, double right) {}

  Evaluation(String engine, List<Outcome> outcomes) {
    this(engine, outcomes, Map.of(), 0, 0, 0);
  }

  private Evaluation(
      String engine,
      List<Outcome> outcomes,
      Map<String, Integer> trainingCounts,
      int folds,
      int leftOut,
      int seenUnlabelled) {
    if (outcomes.isEmpty()) {
      throw new IllegalArgumentException("there is no readable, labelled image to test on");
    }
    this.engine = engine;
    this.outcomes = List.copyOf(outcomes);
    this.classes =
        outcomes.stream()
            .flatMap(outcome -> Stream.of(outcome.label(), outcome.predicted()))
            .distinct()
            .sorted()
            .toList();
    this.trainingCounts = Collections.unmodifiableMap(new TreeMap<>(trainingCounts));
    this.folds = folds;
    this.leftOut = leftOut;
    this.seenUnlabelled = seenUnlabelled;
  }

  Evaluation withTraining(Map<String, Integer> countsByClass) {
    return new Evaluation(engine, outcomes, countsByClass, folds, leftOut, seenUnlabelled);
  }

  Evaluation withFolds(int count) {
    return new Evaluation(engine, outcomes, trainingCounts, count, leftOut, seenUnlabelled);
  }

  Evaluation withSeen(int trained, int unlabelled) {
    return new Evaluation(engine, outcomes, trainingCounts, folds, trained, unlabelled);
  }

  /** Returns the mean per-class accuracy, averaged over trials. */
  public double accuracy() {
    return Scorer.mean(trials());
  }

  /** Returns the sample standard deviation of the trials' accuracies; 0 for one trial. */
  public double deviation() {
    return Scorer.deviation(trials());
  }

  /** Returns each trial's mean per-class accuracy. */
  public List<Double> trials() {
    return scorersByTrial().map(Scorer::meanPerClass).toList();
  }

  /** Returns the share of all test images that are right, averaged over trials. */
  public double overall() {
    return Scorer.mean(overallByTrial());
  }

  /** Returns each trial's share of test images that are right. */
  public List<Double> overallByTrial() {
    return scorersByTrial().map(Scorer::overall).toList();
  }

  /** Returns each tested class's recall: the share of its images that are right, in all trials. */
  public Map<String, Double> accuracyByClass() {
    return byClass(scorer(outcomes)::recall);
  }

  /** Returns, for each label that was ever given, the share of those images that deserved it. */
  public Map<String, Double> precisionByClass() {
    return byClass(scorer(outcomes)::precision);
  }

  /** Returns how often each true class was given each label, over all trials, without the zeros. */
  public Map<String, Map<String, Integer>> confusion() {
    Map<String, Map<String, Integer>> counts = new TreeMap<>();
    outcomes.forEach(
        outcome ->
            counts
                .computeIfAbsent(outcome.label(), label -> new TreeMap<>())
                .merge(outcome.predicted(), 1, Integer::sum));
    return counts;
  }

  /**
   * Returns the expected calibration error, from 0 to 1: the mean gap between confidence and the
   * share right, over 15 equal bins of confidence. It is empty if the classifier gives none.
   */
  public OptionalDouble calibrationError() {
    if (!hasConfidence()) {
      return OptionalDouble.empty();
    }
    double[] gaps = new double[CALIBRATION_BINS];
    for (Outcome outcome : outcomes) {
      double confidence = outcome.confidence().orElseThrow();
      gaps[Math.min((int) (confidence * gaps.length), gaps.length - 1)] +=
          confidence - (outcome.correct() ? 1 : 0);
    }
    return OptionalDouble.of(Arrays.stream(gaps).map(Math::abs).sum() / outcomes.size());
  }

  /** Returns whether every outcome has a confidence. */
  public boolean hasConfidence() {
    return outcomes.stream().allMatch(outcome -> outcome.confidence().isPresent());
  }

  /** Returns what answering only at this confidence or more would give. */
  public Coverage coverage(double leastConfidence) {
    List<Outcome> answered =
        outcomes.stream()
            .filter(outcome -> outcome.confidence().orElse(0) >= leastConfidence)
            .toList();
    return new Coverage(100.0 * answered.size() / outcomes.size(), scorer(answered).overall());
  }

  /**
   * Returns the images that were given another label than their own, likeliest mislabelled first.
   */
  public List<Outcome> suspects() {
    List<Outcome> mistakes = new ArrayList<>(outcomes);
    mistakes.sort(Comparator.comparingDouble(Outcome::shortfall).reversed());
    // Several trials can make the same mistake.
    Set<String> listed = new HashSet<>();
    mistakes.removeIf(outcome -> outcome.correct() || !listed.add(outcome.image().name()));
    return List.copyOf(mistakes);
  }

  /** Returns every class that was tested or predicted, sorted. */
  public List<String> classes() {
    return classes;
  }

  /** Returns what became of each test image in each trial. */
  public List<Outcome> outcomes() {
    return outcomes;
  }

  /**
   * Returns the number of training images of each class: all of them in a cross-validation, and
   * none for a model that does not record them.
   */
  public Map<String, Integer> trainingCounts() {
    return trainingCounts;
  }

  /**
   * Returns the number of folds of a cross-validation, which is one trial; otherwise 0. Leaving out
   * one image at a time makes a fold of each.
   */
  public int folds() {
    return folds;
  }

  /** Returns the number of images that were not scored, because they trained the classifier. */
  public int leftOut() {
    return leftOut;
  }

  /** Returns the number of scored images from which the features were learned, without labels. */
  public int seenUnlabelled() {
    return seenUnlabelled;
  }

  /** Returns the name of the engine that did the work. */
  public String engine() {
    return engine;
  }

  private Stream<Scorer> scorersByTrial() {
    return outcomes.stream()
        .collect(Collectors.groupingBy(Outcome::trial, TreeMap::new, Collectors.toList()))
        .values()
        .stream()
        .map(this::scorer);
  }

  private Scorer scorer(List<Outcome> some) {
    Scorer scorer = new Scorer(classes.size());
    for (Outcome outcome : some) {
      scorer.add(
          Collections.binarySearch(classes, outcome.label()),
          Collections.binarySearch(classes, outcome.predicted()));
    }
    return scorer;
  }

  private Map<String, Double> byClass(IntToDoubleFunction measure) {
    Map<String, Double> values = new TreeMap<>();
    for (int label = 0; label < classes.size(); label++) {
      values.put(classes.get(label), measure.applyAsDouble(label));
    }
    values.values().removeIf(value -> value.isNaN());
    return values;
  }
}
