package dev.ventral.internal.cpu.core;

import static dev.ventral.internal.cpu.core.Simd.FLOATS;
import static dev.ventral.internal.cpu.core.Simd.LANES;
import static jdk.incubator.vector.FloatVector.fromArray;

import java.util.Arrays;
import jdk.incubator.vector.FloatVector;

/** Sums in float32, in a fixed order. That of {@code reduceLanes} is unspecified. */
final class VectorSum {
  /** A vector read from here at n has ones in its last n lanes, and zeros before. */
  private static final float[] LAST_LANES = new float[2 * LANES];

  static {
    Arrays.fill(LAST_LANES, LANES, 2 * LANES, 1);
  }

  private VectorSum() {}

  /** Returns the sum of a run of at least one vector, or that of its squares. */
  static float of(float[] x, int at, int length, boolean squared) {
    int whole = FLOATS.loopBound(length - 1);
    FloatVector ones = fromArray(FLOATS, LAST_LANES, LANES);
    FloatVector tail =
        fromArray(FLOATS, x, at + length - LANES)
            .mul(fromArray(FLOATS, LAST_LANES, length - whole));
    FloatVector sums = tail.mul(squared ? tail : ones);
    for (int i = 0; i < whole; i += LANES) {
      FloatVector values = fromArray(FLOATS, x, at + i);
      sums = values.fma(squared ? values : ones, sums);
    }
    float[] lanes = new float[LANES];
    sums.intoArray(lanes, 0);
    float sum = 0;
    for (int lane = 0; lane < LANES; lane += 4) {
      sum += (lanes[lane] + lanes[lane + 1]) + (lanes[lane + 2] + lanes[lane + 3]);
    }
    return sum;
  }
}
