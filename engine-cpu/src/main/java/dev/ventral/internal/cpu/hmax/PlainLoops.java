package dev.ventral.internal.cpu.hmax;

import dev.ventral.engine.op.Reduction;
import dev.ventral.internal.cpu.core.Rows;
import java.util.Arrays;
import java.util.stream.Stream;

/** The inner loops of HMAX in plain Java, which {@link VectorLoops} overrides. Thread-safe. */
class PlainLoops {
  /** The rows of an image that {@link #filter} covers. */
  static final int STRIP = 4;

  /** Reduces each value of a run of y with the matching value of x. */
  void combine(Reduction reduction, float[] x, int xAt, float[] y, int yAt, int length) {
    for (int i = 0; i < length; i++) {
      y[yAt + i] =
          switch (reduction) {
            case SUM -> y[yAt + i] + x[xAt + i];
            case MAX -> Math.max(y[yAt + i], x[xAt + i]);
            case MIN -> Math.min(y[yAt + i], x[xAt + i]);
          };
    }
  }

  /**
   * From index {@code from} on, lowers {@code least[i]} to {@code energy - 2 * products[at + i]},
   * where that is less.
   */
  void lower(float[] least, float energy, float[] products, int at, int from) {
    for (int i = from; i < least.length; i++) {
      least[i] = Math.min(least[i], energy - 2 * products[at + i]);
    }
  }

  /**
   * Correlates a group of filters with {@link #STRIP} rows of patches.
   *
   * @param image starts at the top left of the first patch
   * @param offsets from a patch's top left to the two pixels of each tap
   * @param weights of each tap, for each filter of the group
   * @param sums for each filter, receives rows laid out like the image's; the first {@code columns}
   *     of each are meaningful
   */
  void filter(Rows image, int columns, int[] offsets, float[] weights, float[][] sums) {
    // Without the Vector API, only loops with one index for all arrays become vector code.
    int length = (STRIP - 1) * image.stride() + columns;
    float[] pair = new float[length];
    float[] opposite = new float[length];
    Stream.of(sums).forEach(sum -> Arrays.fill(sum, 0));
    for (int tap = 0; tap < offsets.length; tap += Taps.GROUP) {
      System.arraycopy(image.data(), image.at() + offsets[tap], pair, 0, length);
      System.arraycopy(image.data(), image.at() + offsets[tap + 1], opposite, 0, length);
      addScaled(1, opposite, pair);
      for (int filter = 0; filter < sums.length; filter++) {
        addScaled(weights[tap + filter], pair, sums[filter]);
      }
    }
  }

  private static void addScaled(float weight, float[] x, float[] y) {
    for (int i = 0; i < x.length; i++) {
      y[i] += weight * x[i];
    }
  }
}
