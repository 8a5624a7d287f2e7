package dev.ventral.internal.classify;

import java.util.Arrays;
import java.util.Random;

/** Summarises feature vectors in few numbers, at the cost of one pass over each. Thread-safe. */
final class Sketcher {
  /** A prime, so that features with the same place in their cells do not share a bucket. */
  private static final int BUCKETS = 4093;

  private static final int LANES = 256;

  private final int[] partLengths;
  private final float[] signs;

  /** Takes the lengths of the parts that fill a vector. */
  Sketcher(int[] partLengths) {
    this.partLengths = partLengths;
    this.signs = new float[Arrays.stream(partLengths).sum()];
    // Saved models depend on these signs, and the sequence of java.util.Random is specified.
    Random random = new Random(0);
    for (int i = 0; i < signs.length; i++) {
      signs[i] = random.nextBoolean() ? 1 : -1;
    }
  }

  int[] partLengths() {
    return partLengths;
  }

  /** Returns the length of a sketch. */
  int length() {
    return Math.min(BUCKETS, signs.length);
  }

  /**
   * Returns a count sketch (Charikar, Chen and Farach-Colton 2002), whose inner products are those
   * of the whole vectors to within about 2% of their norms' product.
   */
  float[] sketch(float[] features) {
    float[] sketch = new float[length()];
    for (int start = 0; start < signs.length; start += BUCKETS) {
      int count = Math.min(BUCKETS, signs.length - start);
      for (int i = 0; i < count; i++) {
        sketch[i] += signs[start + i] * features[start + i];
      }
    }
    return sketch;
  }

  /** Returns each part's ‖x‖₁ / (‖x‖₂ √length): 1 if all its elements are as large, 0 if blank. */
  double[] densities(float[] features) {
    double[] densities = new double[partLengths.length];
    int start = 0;
    for (int part = 0; part < densities.length; part++) {
      int end = start + partLengths[part];
      // Sums side by side do not wait for each other.
      float[] magnitudes = new float[LANES];
      float[] squares = new float[LANES];
      for (; start < end; start = Math.min(end, start + LANES)) {
        int count = Math.min(LANES, end - start);
        for (int i = 0; i < count; i++) {
          magnitudes[i] += Math.abs(features[start + i]);
          squares[i] += features[start + i] * features[start + i];
        }
      }
      double energy = sum(squares);
      densities[part] = energy == 0 ? 0 : sum(magnitudes) / Math.sqrt(energy * partLengths[part]);
    }
    return densities;
  }

  private static double sum(float[] values) {
    double sum = 0;
    for (float value : values) {
      sum += value;
    }
    return sum;
  }
}
