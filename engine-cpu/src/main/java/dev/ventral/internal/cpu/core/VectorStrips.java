package dev.ventral.internal.cpu.core;

import static dev.ventral.internal.cpu.core.Simd.FLOATS;
import static dev.ventral.internal.cpu.core.Simd.LANES;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static jdk.incubator.vector.VectorOperators.MAX;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorSpecies;

/** Loops over rows that are whole strips of {@link Arithmetic#STRIP_VECTORS} vectors. */
final class VectorStrips {
  private static final VectorSpecies<Integer> INTS = FLOATS.withLanes(int.class);

  /** Magnitudes order like their bits, and C2's maximum of ints is faster than that of floats. */
  private static final IntVector MAGNITUDE = IntVector.broadcast(INTS, Integer.MAX_VALUE);

  private VectorStrips() {}

  /**
   * Adds to one strip of row {@code count} the same strip of each earlier row, times its weight.
   */
  static void addRows(float[] weights, int count, float[] x, int first, int stride) {
    if (count == 0) {
      return;
    }
    int to = first + count * stride;
    FloatVector s0 = fromArray(FLOATS, x, to);
    FloatVector s1 = fromArray(FLOATS, x, to + LANES);
    FloatVector s2 = fromArray(FLOATS, x, to + 2 * LANES);
    FloatVector s3 = fromArray(FLOATS, x, to + 3 * LANES);
    FloatVector s4 = fromArray(FLOATS, x, to + 4 * LANES);
    FloatVector s5 = fromArray(FLOATS, x, to + 5 * LANES);
    FloatVector s6 = fromArray(FLOATS, x, to + 6 * LANES);
    FloatVector s7 = fromArray(FLOATS, x, to + 7 * LANES);
    int row = 0;
    int at = first - stride;
    do {
      at += stride;
      FloatVector weight = broadcast(FLOATS, weights[row]);
      s0 = fromArray(FLOATS, x, at).fma(weight, s0);
      s1 = fromArray(FLOATS, x, at + LANES).fma(weight, s1);
      s2 = fromArray(FLOATS, x, at + 2 * LANES).fma(weight, s2);
      s3 = fromArray(FLOATS, x, at + 3 * LANES).fma(weight, s3);
      s4 = fromArray(FLOATS, x, at + 4 * LANES).fma(weight, s4);
      s5 = fromArray(FLOATS, x, at + 5 * LANES).fma(weight, s5);
      s6 = fromArray(FLOATS, x, at + 6 * LANES).fma(weight, s6);
      s7 = fromArray(FLOATS, x, at + 7 * LANES).fma(weight, s7);
    } while (++row < count);
    s0.intoArray(x, to);
    s1.intoArray(x, to + LANES);
    s2.intoArray(x, to + 2 * LANES);
    s3.intoArray(x, to + 3 * LANES);
    s4.intoArray(x, to + 4 * LANES);
    s5.intoArray(x, to + 5 * LANES);
    s6.intoArray(x, to + 6 * LANES);
    s7.intoArray(x, to + 7 * LANES);
  }

  /** Returns the bits of the largest magnitude in a run. */
  static int largest(float[] x, int at, int length) {
    IntVector largest = IntVector.zero(INTS);
    for (int i = at; i < at + length; i += 2 * LANES) {
      IntVector even = fromArray(FLOATS, x, i).reinterpretAsInts().and(MAGNITUDE);
      IntVector odd = fromArray(FLOATS, x, i + LANES).reinterpretAsInts().and(MAGNITUDE);
      largest = even.max(odd).max(largest);
    }
    return largest.reduceLanes(MAX);
  }

  /** Returns the first place in a run whose magnitude has these bits, which none exceeds. */
  static int firstWithMagnitude(float[] x, int at, int length, int bits) {
    IntVector wanted = IntVector.broadcast(INTS, bits);
    int place = 0;
    while (place < length - LANES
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
