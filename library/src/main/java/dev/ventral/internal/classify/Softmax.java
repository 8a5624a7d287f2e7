package dev.ventral.internal.classify;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Turns scores into probabilities with one temperature (Guo et al. 2017).
 *
 * @param sharpness the inverse of the temperature
 */
record Softmax(double sharpness) {
  /** The search spans this many powers of e either side of 1 / (the scores' deviation). */
  private static final double SPAN = 5;

  private static final int HALVINGS = 12;

  /**
   * Finds the temperature under which held-out labels are likeliest.
   *
   * <p>As in Platt (1999), each of N labels is taken to be wrong with some {@link #doubt}, so that
   * a few rows without a mistake do not give certainty. A row weighs 1 / √(its class's size),
   * halfway between classes that occur as in training and classes that occur equally often.
   */
  static Softmax fit(HeldOut heldOut, int[] sizes) {
    List<double[]> rows = IntStream.range(0, heldOut.count()).mapToObj(heldOut::centred).toList();
    double variance =
        rows.stream().flatMapToDouble(Arrays::stream).map(s -> s * s).average().orElse(0);
    if (variance == 0) {
      return new Softmax(0);
    }
    double doubt = doubt(rows.size());
    // Centred scores sum to 0, so the wrong labels' mean score is −own / (classes − 1).
    double ownShare = 1 - doubt - doubt / (sizes.length - 1);
    double logSharpness = -Math.log(variance) / 2;
    for (int halving = 1; halving <= HALVINGS; halving++) {
      Softmax trial = new Softmax(Math.exp(logSharpness));
      double slope = 0;
      for (int row = 0; row < rows.size(); row++) {
        double[] scores = rows.get(row);
        double[] probabilities = trial.of(scores);
        double excess = -ownShare * scores[heldOut.label(row)];
        for (int label = 0; label < scores.length; label++) {
          excess += probabilities[label] * scores[label];
        }
        slope += excess / Math.sqrt(sizes[heldOut.label(row)]);
      }
      // The loss is convex in the sharpness.
      logSharpness += Math.scalb(slope > 0 ? -SPAN : SPAN, -halving);
    }
    return new Softmax(Math.exp(logSharpness));
  }

  /** Returns the chance of a mistake after this many rows without one, by Laplace's rule. */
  static double doubt(int rows) {
    return 1.0 / (rows + 2);
  }

  /** Returns each class's probability. */
  double[] of(double[] scores) {
    double top = Arrays.stream(scores).max().orElseThrow();
    double[] probabilities = new double[scores.length];
    double sum = 0;
    for (int label = 0; label < scores.length; label++) {
      probabilities[label] = Math.exp(sharpness * (scores[label] - top));
      sum += probabilities[label];
    }
    for (int label = 0; label < scores.length; label++) {
      probabilities[label] /= sum;
    }
    return probabilities;
  }
}
