package dev.ventral.internal.cpu.core;

import static dev.ventral.internal.cpu.core.Simd.FLOATS;
import static dev.ventral.internal.cpu.core.Simd.LANES;
import static jdk.incubator.vector.FloatVector.fromArray;

import java.util.Arrays;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorShuffle;

/** Sums in float32, in a fixed order. That of {@code reduceLanes} is unspecified. */
final class VectorSum {
  /** A vector read from here at n has ones in its last n lanes, and zeros before. */
  private static final float[] LAST_LANES = new float[2 * LANES];

  private static final VectorShuffle<Float> EIGHT_ON = VectorShuffle.iota(FLOATS, 8, 1, true);
  private static final VectorShuffle<Float> FOUR_ON = VectorShuffle.iota(FLOATS, 4, 1, true);
  private static final VectorShuffle<Float> TWO_ON = VectorShuffle.iota(FLOATS, 2, 1, true);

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
    sums = LANES > 8 ? sums.add(sums.rearrange(EIGHT_ON)) : sums;
    sums = LANES > 4 ? sums.add(sums.rearrange(FOUR_ON)) : sums;
    sums = sums.add(sums.rearrange(TWO_ON));
    return sums.lane(0) + sums.lane(1);
  }
}
