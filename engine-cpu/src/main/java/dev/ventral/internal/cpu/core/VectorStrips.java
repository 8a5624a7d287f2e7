package dev.ventral.internal.cpu.core;

import static dev.ventral.internal.cpu.core.Simd.EXACT;
import static dev.ventral.internal.cpu.core.Simd.FLOATS;
import static dev.ventral.internal.cpu.core.Simd.INDEX;
import static dev.ventral.internal.cpu.core.Simd.LANES;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static jdk.incubator.vector.VectorOperators.MAX;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorSpecies;

/** Loops over rows that are whole strips of eight vectors. */
final class VectorStrips {
  static final int STRIP = 8 * LANES;

  private static final VectorSpecies<Integer> INTS = FLOATS.withLanes(int.class);

  /** Magnitudes order like their bits, and C2's maximum of ints is faster than that of floats. */
  private static final IntVector MAGNITUDE = IntVector.broadcast(INTS, Integer.MAX_VALUE);

  private VectorStrips() {}

  /**
   * Sets one strip of row {@code count} to a strip of {@code start} plus the same strip of each
   * earlier row, times its weight.
   */
  static void addRows(
      float[] start, int startAt, float[] weights, int count, float[] x, int first) {
    int to = first + count * STRIP;
    if (count == 0) {
      System.arraycopy(start, startAt, x, to, STRIP);
      return;
    }
    FloatVector s0 = fromArray(FLOATS, start, startAt);
    FloatVector s1 = fromArray(FLOATS, start, startAt + LANES);
    FloatVector s2 = fromArray(FLOATS, start, startAt + 2 * LANES);
    FloatVector s3 = fromArray(FLOATS, start, startAt + 3 * LANES);
    FloatVector s4 = fromArray(FLOATS, start, startAt + 4 * LANES);
    FloatVector s5 = fromArray(FLOATS, start, startAt + 5 * LANES);
    FloatVector s6 = fromArray(FLOATS, start, startAt + 6 * LANES);
    FloatVector s7 = fromArray(FLOATS, start, startAt + 7 * LANES);
    int row = 0;
    int at = first - STRIP;
    do {
      at = (at + STRIP) & INDEX;
      FloatVector weight = broadcast(FLOATS, weights[row]);
      s0 = weight.fma(fromArray(FLOATS, x, at), s0);
      s1 = weight.fma(fromArray(FLOATS, x, at + LANES), s1);
      s2 = weight.fma(fromArray(FLOATS, x, at + 2 * LANES), s2);
      s3 = weight.fma(fromArray(FLOATS, x, at + 3 * LANES), s3);
      s4 = weight.fma(fromArray(FLOATS, x, at + 4 * LANES), s4);
      s5 = weight.fma(fromArray(FLOATS, x, at + 5 * LANES), s5);
      s6 = weight.fma(fromArray(FLOATS, x, at + 6 * LANES), s6);
      s7 = weight.fma(fromArray(FLOATS, x, at + 7 * LANES), s7);
    } while (++row < count);
    EXACT.cast(s0).intoArray(x, to);
    EXACT.cast(s1).intoArray(x, to + LANES);
    EXACT.cast(s2).intoArray(x, to + 2 * LANES);
    EXACT.cast(s3).intoArray(x, to + 3 * LANES);
    EXACT.cast(s4).intoArray(x, to + 4 * LANES);
    EXACT.cast(s5).intoArray(x, to + 5 * LANES);
    EXACT.cast(s6).intoArray(x, to + 6 * LANES);
    EXACT.cast(s7).intoArray(x, to + 7 * LANES);
  }

  /**
   * Adds a strip of x, times a weight, to one of y, and returns the bits of its largest magnitude.
   */
  static int addScaled(float weight, float[] x, int xAt, float[] y, int yAt) {
    FloatVector weights = broadcast(FLOATS, weight);
    IntVector largest = IntVector.zero(INTS);
    for (int i = 0; i < STRIP; i += LANES) {
      FloatVector sum = weights.fma(fromArray(FLOATS, x, xAt + i), fromArray(FLOATS, y, yAt + i));
      EXACT.cast(sum).intoArray(y, yAt + i);
      largest = sum.reinterpretAsInts().and(MAGNITUDE).max(largest);
    }
    return largest.reduceLanes(MAX);
  }

  /** Returns the first place in a strip whose magnitude has these bits, which none exceeds. */
  static int firstWithMagnitude(float[] x, int at, int bits) {
    IntVector wanted = IntVector.broadcast(INTS, bits);
    int place = 0;
    while (place < STRIP - LANES
        && !fromArray(FLOATS, x, at + place)
            .reinterpretAsInts()
            .and(MAGNITUDE)
            .eq(wanted)
            .anyTrue()) {
      place += LANES;
    }
    while ((Float.floatToRawIntBits(x[at + place]) & Integer.MAX_VALUE) != bits) {
      place++;
    }
    return place;
  }
}
