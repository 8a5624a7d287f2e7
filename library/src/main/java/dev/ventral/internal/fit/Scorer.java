package dev.ventral.internal.fit;

import java.util.Arrays;
import java.util.Collection;
import java.util.stream.IntStream;

/** Counts right and wrong labels, and gives every measure of accuracy, in percent. */
public final class Scorer {
  private final int[] tested;
  private final int[] given;
  private final int[] right;

  /** Starts with no images, for classes numbered from 0. */
  public Scorer(int classes) {
    tested = new int[classes];
    given = new int[classes];
    right = new int[classes];
  }

  /** Counts an image of one class that was given another, or the same. */
  public void add(int label, int predicted) {
    tested[label]++;
    given[predicted]++;
    right[label] += label == predicted ? 1 : 0;
  }

  /** Returns the number of a class's images. */
  public int tested(int label) {
    return tested[label];
  }

  /** Returns the share of a class's images that were given its label; NaN if it has none. */
  public double recall(int label) {
    return 100.0 * right[label] / tested[label];
  }

  /** Returns the share of the images given a label that deserved it; NaN if none was given it. */
  public double precision(int label) {
    return 100.0 * right[label] / given[label];
  }

  /** Returns the mean recall of the classes that have images. */
  public double meanPerClass() {
    return IntStream.range(0, tested.length)
        .filter(label -> tested[label] > 0)
        .mapToDouble(this::recall)
        .average()
        .orElseThrow();
  }

  /** Returns the share of all images that are right. */
  public double overall() {
    return 100.0 * Arrays.stream(right).sum() / Arrays.stream(tested).sum();
  }

  /** Returns the class with the highest score, the first if several tie. */
  public static int best(float[] scores) {
    int best = 0;
    for (int label = 1; label < scores.length; label++) {
      best = scores[label] > scores[best] ? label : best;
    }
    return best;
  }

  /** Returns the mean. */
  public static double mean(Collection<Double> values) {
    return values.stream().mapToDouble(Double::doubleValue).average().orElseThrow();
  }

  /** Returns the sample standard deviation; 0 for one value. */
  public static double deviation(Collection<Double> values) {
    double mean = mean(values);
    double squares = values.stream().mapToDouble(value -> (value - mean) * (value - mean)).sum();
    return values.size() < 2 ? 0 : Math.sqrt(squares / (values.size() - 1));
  }
}
