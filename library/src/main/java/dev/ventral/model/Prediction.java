package dev.ventral.model;

import dev.ventral.engine.Array;
import dev.ventral.internal.run.LayerOutputs;
import dev.ventral.internal.run.Result;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.IntStream;

/**
 * What a classifier makes of one image.
 *
 * @param index the image's place in the input, from 0, counting any that were skipped
 * @param name the image's name
 * @param ranking every class, best first
 */
public record Prediction(long index, String name, List<Score> ranking) {
  /**
   * The evidence for one class.
   *
   * @param label the class
   * @param value a decision value, not a probability: larger is better
   * @param confidence the probability that this is the right label, if the classifier gives one.
   *     The classes' sum falls short of 1 for a picture unlike those that it was trained on
   */
  public record Score(String label, double value, OptionalDouble confidence) {
    /** Makes a score with no confidence. */
    public Score(String label, double value) {
      this(label, value, OptionalDouble.empty());
    }
  }

  /** Returns the best class. */
  public String label() {
    return ranking.get(0).label();
  }

  /** Returns the best class's decision value. */
  public double score() {
    return ranking.get(0).value();
  }

  /**
   * Returns the probability that the label is right, from 0 to 1. It is low for a picture unlike
   * any in training, and empty for a model that was saved without the means to tell.
   */
  public OptionalDouble confidence() {
    return ranking.get(0).confidence();
  }

  /**
   * Returns a probability for every class, best first, that sum to 1. Each is the class's
   * confidence, plus an equal share of the chance that the picture is of none of them.
   *
   * @throws IllegalStateException if the model gives no confidence
   */
  public Map<String, Double> probabilities() {
    if (confidence().isEmpty()) {
      throw new IllegalStateException("the model gives no confidence; train its classifier again");
    }
    double sum = ranking.stream().mapToDouble(score -> score.confidence().orElseThrow()).sum();
    double share = Math.max(0, 1 - sum) / ranking.size();
    Map<String, Double> probabilities = new LinkedHashMap<>();
    // Rounding can take the sum just past 1.
    ranking.forEach(
        score ->
            probabilities.put(
                score.label(), score.confidence().orElseThrow() / Math.max(sum, 1) + share));
    return Collections.unmodifiableMap(probabilities);
  }

  static Prediction of(Result<LayerOutputs> result, String classifier, List<String> labels) {
    return of(result.index(), result.name(), result.value().parts(classifier), labels);
  }

  /** Reads a classifier's output: its scores, and then its confidences if it has any. */
  static Prediction of(long index, String name, Map<String, Array> parts, List<String> labels) {
    for (Array part : parts.values()) {
      if (part.data().length != labels.size()) {
        throw new IllegalStateException(
            "the classifier gave %d scores for %d classes"
                .formatted(part.data().length, labels.size()));
      }
    }
    float[] scores = parts.values().iterator().next().data();
    Array confidences = parts.get("confidence");
    return new Prediction(
        index,
        name,
        IntStream.range(0, scores.length)
            .mapToObj(
                i ->
                    confidences == null
                        ? new Score(labels.get(i), scores[i])
                        : new Score(
                            labels.get(i), scores[i], OptionalDouble.of(confidences.data()[i])))
            .sorted(Comparator.comparingDouble(Score::value).reversed())
            .toList());
  }

  static Prediction of(long index, String name, float[] scores, List<String> labels) {
    return of(index, name, Map.of("values", Array.ofRows(scores)), labels);
  }
}
