package dev.ventral.internal.classify;

import dev.ventral.engine.Array;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Puts the scores of large and small classes on one footing.
 *
 * <p>A small class's scores are lower and vary less, so it seldom wins. The cure is to standardise
 * each class's score by its held-out mean and deviation on the other classes' rows. Only the part
 * of those that follows the logarithm of the class's size is used: the rest is noise, which cost
 * balanced sets of Caltech-101 0.6 points.
 *
 * @param table {@code [2, classes]}: the gain on a score's distance from the mean score, then the
 *     shift
 */
record ClassBalance(Array table) {
  /** Keeps sizes that differ by a few percent from defining a steep trend. */
  private static final double TREND_RIDGE = 0.05;

  /** The weight of the pooled variance in each class's, in rows. */
  private static final double PRIOR_ROWS = 2;

  /** A class of n rows also recognises its own less well, and gains this / √(n + 1) deviations. */
  private static final double HEAD_START = 1.5;

  /** Fits the correction, or returns none if all classes have one size or no score ever varied. */
  static Optional<ClassBalance> fit(HeldOut heldOut, int[] sizes) {
    if (Arrays.stream(sizes).distinct().count() == 1) {
      return Optional.empty();
    }
    int classes = sizes.length;
    double[] means = new double[classes];
    double[] logDeviations = new double[classes];
    measureOnOtherClasses(heldOut, sizes, means, logDeviations);
    double deviation = Math.exp(Arrays.stream(logDeviations).average().orElseThrow());
    if (!(deviation > 0)) {
      return Optional.empty();
    }
    double[] logSizes = centred(Arrays.stream(sizes).mapToDouble(Math::log).toArray());
    double[] gains = Arrays.stream(trend(logSizes, logDeviations)).map(t -> Math.exp(-t)).toArray();
    Arrays.setAll(means, label -> gains[label] * means[label]);
    double[] levels = trend(logSizes, means);
    double[] starts =
        centred(Arrays.stream(sizes).mapToDouble(n -> HEAD_START / Math.sqrt(n + 1.0)).toArray());
    float[][] table = new float[2][classes];
    for (int label = 0; label < classes; label++) {
      table[0][label] = (float) gains[label];
      table[1][label] = (float) (deviation * starts[label] - levels[label]);
    }
    return Optional.of(new ClassBalance(Array.ofRows(table)));
  }

  /** Returns the corrected scores of one image, or the corrected offsets of an affine map. */
  float[] apply(float[] scores) {
    Array corrected = Array.ofRows(scores.clone()).reshape(scores.length, 1);
    scale(corrected);
    for (int label = 0; label < scores.length; label++) {
      corrected.data()[label] += table.get(1, label);
    }
    return corrected.data();
  }

  /**
   * Applies the gains in place to a matrix with one row a class, such as an affine map's weights.
   */
  void scale(Array rows) {
    int classes = rows.shape().rows();
    int length = rows.shape().columns();
    float[] values = rows.data();
    float[] mean = new float[length];
    for (int label = 0; label < classes; label++) {
      for (int i = 0; i < length; i++) {
        mean[i] += values[label * length + i] / classes;
      }
    }
    for (int label = 0; label < classes; label++) {
      float gain = table.get(0, label);
      for (int i = 0; i < length; i++) {
        values[label * length + i] = mean[i] + gain * (values[label * length + i] - mean[i]);
      }
    }
  }

  /** Finds each score's moments on the rows of the other classes, which all weigh the same. */
  private static void measureOnOtherClasses(
      HeldOut heldOut, int[] sizes, double[] means, double[] logDeviations) {
    int classes = sizes.length;
    double[] weights = new double[classes];
    double[] squares = new double[classes];
    int[] counts = new int[classes];
    for (int row = 0; row < heldOut.count(); row++) {
      double[] scores = heldOut.centred(row);
      double weight = 1.0 / sizes[heldOut.label(row)];
      for (int label = 0; label < classes; label++) {
        if (label != heldOut.label(row)) {
          counts[label]++;
          weights[label] += weight;
          means[label] += weight * scores[label];
          squares[label] += weight * scores[label] * scores[label];
        }
      }
    }
    for (int label = 0; label < classes; label++) {
      if (counts[label] > 0) {
        means[label] /= weights[label];
        double variance = squares[label] / weights[label] - means[label] * means[label];
        squares[label] = counts[label] * Math.max(variance, 0);
      }
    }
    double pooled = Arrays.stream(squares).sum() / Arrays.stream(counts).sum();
    Arrays.setAll(
        logDeviations,
        label ->
            Math.log((squares[label] + PRIOR_ROWS * pooled) / (counts[label] + PRIOR_ROWS)) / 2);
  }

  /** Returns the part of y that a line through a centred x accounts for. */
  private static double[] trend(double[] x, double[] y) {
    double slope = dot(x, y) / (dot(x, x) + TREND_RIDGE);
    return Arrays.stream(x).map(value -> slope * value).toArray();
  }

  private static double dot(double[] x, double[] y) {
    return IntStream.range(0, x.length).mapToDouble(i -> x[i] * y[i]).sum();
  }

  private static double[] centred(double[] values) {
    double mean = Arrays.stream(values).average().orElseThrow();
    return Arrays.stream(values).map(value -> value - mean).toArray();
  }
}
