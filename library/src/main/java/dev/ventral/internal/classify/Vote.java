package dev.ventral.internal.classify;

import dev.ventral.engine.Array;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The vote among pairs of classes, which come in the order (0, 1), (0, 2), …, (1, 2), …. A positive
 * margin is a vote for the first of the pair.
 *
 * <p>The class with most votes wins, the first if several tie, as in LIBSVM. A class's score is its
 * mean margin over the others. Where a loser's would reach the winner's, all the losers' are
 * lowered by one amount, so that the top score is always the winner's.
 *
 * @param biases {@code [1, pairs]}
 */
record Vote(Array biases) implements DecisionFunction {
  @Override
  public float[] scores(float[] unbiasedMargins) {
    int classes = (int) Math.sqrt(2.0 * unbiasedMargins.length) + 1;
    int[] votes = new int[classes];
    float[] scores = new float[classes];
    int pair = 0;
    for (int first = 0; first < classes; first++) {
      for (int second = first + 1; second < classes; second++, pair++) {
        float margin = unbiasedMargins[pair] + biases.data()[pair];
        votes[margin > 0 ? first : second]++;
        scores[first] += margin / (classes - 1);
        scores[second] -= margin / (classes - 1);
      }
    }
    keepOnTop(IntStream.range(0, classes).reduce(0, (a, b) -> votes[b] > votes[a] ? b : a), scores);
    return scores;
  }

  @Override
  public Map<String, Array> arrays() {
    return Map.of("biases", biases);
  }

  private static void keepOnTop(int winner, float[] scores) {
    float ceiling = Math.nextDown(scores[winner]);
    int[] losers = IntStream.range(0, scores.length).filter(label -> label != winner).toArray();
    float excess = 0;
    for (int loser : losers) {
      excess = Math.max(excess, scores[loser] - ceiling);
    }
    for (int loser : losers) {
      scores[loser] = Math.min(scores[loser] - excess, ceiling);
    }
  }
}
