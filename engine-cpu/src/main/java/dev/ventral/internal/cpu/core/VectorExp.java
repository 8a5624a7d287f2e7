package dev.ventral.internal.cpu.core;

import static dev.ventral.internal.cpu.core.Simd.EXACT;
import static dev.ventral.internal.cpu.core.Simd.FLOATS;
import static dev.ventral.internal.cpu.core.Simd.LANES;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static jdk.incubator.vector.VectorOperators.LSHL;

import jdk.incubator.vector.FloatVector;

/**
 * eˣ = 2ⁿ eʳ, where r = x − n ln 2 is small enough for a short Taylor series. The Vector API's own
 * exponential changes its bits when the JIT compiles it.
 */
final class VectorExp {
  /** Within this, results are normal floats. */
  private static final float LIMIT = 87;

  /**
   * Adding this rounds to an integer n, and leaves n + 127, the exponent of 2ⁿ, in the last bits.
   */
  private static final float ROUNDER = 0x1.8p23f + 127;

  private static final int MANTISSA_BITS = 23;
  private static final float LOG2_E = (float) (1 / Math.log(2));

  /** The first part of ln 2 has so few bits that its product with n is exact. */
  private static final float LN2_HIGH = 0x1.63p-1f;

  private static final float LN2_LOW = (float) (Math.log(2) - LN2_HIGH);

  private VectorExp() {}

  /** Works on whole vectors until one holds an extreme value, and returns where it stopped. */
  static int until(float[] x, float[] out, int from, int to) {
    int at = from;
    for (; at <= to - LANES; at += LANES) {
      FloatVector values = fromArray(FLOATS, x, at);
      if (!values.abs().lt(LIMIT).allTrue()) {
        break;
      }
      FloatVector rounded = values.fma(LOG2_E, ROUNDER);
      FloatVector n = rounded.sub(ROUNDER);
      FloatVector r = n.fma(broadcast(FLOATS, -LN2_HIGH), values);
      r = n.fma(broadcast(FLOATS, -LN2_LOW), r);
      FloatVector series = r.fma(1f / 720, 1f / 120);
      series = r.fma(series, broadcast(FLOATS, 1f / 24));
      series = r.fma(series, broadcast(FLOATS, 1f / 6));
      series = r.fma(series, broadcast(FLOATS, 0.5f));
      series = r.fma(series, broadcast(FLOATS, 1f));
      series = r.fma(series, broadcast(FLOATS, 1f));
      FloatVector power =
          rounded.reinterpretAsInts().lanewise(LSHL, MANTISSA_BITS).reinterpretAsFloats();
      EXACT.cast(series.mul(power)).intoArray(out, at);
    }
    return at;
  }
}
