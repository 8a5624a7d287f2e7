package dev.ventral.internal.cpu.hmax;

import dev.ventral.internal.cpu.core.Arithmetic;
import dev.ventral.internal.cpu.core.Rows;
import java.util.Arrays;

/** Weighted sums of runs of an array, which is what a separable filter needs along either axis. */
final class WeightedRuns {
  private WeightedRuns() {}

  /**
   * Sets the first row of {@code out} to the weighted sum of the runs that start at the offsets.
   *
   * @param length of each run, in whole panels
   */
  static void sum(
      Arithmetic arithmetic, int[] offsets, float[] weights, float[] source, Rows out, int length) {
    Arrays.fill(out.data(), out.at(), out.at() + length, 0);
    for (int at = 0; at < length; at += arithmetic.panelWidth()) {
      arithmetic.accumulate(
          offsets, weights, 0, weights.length, source, at, out.data(), out.at() + at);
    }
  }
}
