package dev.ventral.model;

import dev.ventral.internal.run.LayerOutputs;
import dev.ventral.internal.run.Result;
import java.util.Comparator;
import java.util.List;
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
   */
  public record Score(String label, double value) {}

  /** Returns the best class. */
  public String label() {
    return ranking.get(0).label();
  }

  /** Returns the best class's decision value. */
  public double score() {
    return ranking.get(0).value();
  }

  static Prediction of(Result<LayerOutputs> result, String classifier, List<String> labels) {
    return of(result.index(), result.name(), result.value().row(classifier).data(), labels);
  }

  static Prediction of(long index, String name, float[] scores, List<String> labels) {
    if (scores.length != labels.size()) {
      throw new IllegalStateException(
          "the classifier gave %d scores for %d classes".formatted(scores.length, labels.size()));
    }
    return new Prediction(
        index,
        name,
        IntStream.range(0, scores.length)
            .mapToObj(i -> new Score(labels.get(i), scores[i]))
            .sorted(Comparator.comparingDouble(Score::value).reversed())
            .toList());
  }
}
