package dev.ventral.internal.cpu.coding;

import static dev.ventral.internal.cpu.core.Simd.FLOATS;
import static dev.ventral.internal.cpu.core.Simd.LANES;
import static dev.ventral.internal.cpu.core.Simd.PANEL;
import static dev.ventral.internal.cpu.core.Simd.WIDE;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static jdk.incubator.vector.VectorOperators.AND;
import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.MAX;
import static jdk.incubator.vector.VectorOperators.SUB;

import dev.ventral.internal.cpu.core.Rows;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;

/** The search of one panel of atoms, whose correlations all stay in registers. */
final class NarrowSearch extends VectorSearch {
  // Ready-made vectors keep the sweep short enough for C2 to inline all of it.
  private static final IntVector MAGNITUDES = IntVector.broadcast(INTS, MAGNITUDE);
  private static final IntVector COLUMN_1 = IntVector.broadcast(INTS, LANES);
  private static final IntVector COLUMN_2 = IntVector.broadcast(INTS, 2 * LANES);
  private static final IntVector COLUMN_3 = IntVector.broadcast(INTS, 3 * LANES);
  private static final IntVector COLUMN_4 = IntVector.broadcast(INTS, 4 * LANES);

  NarrowSearch(Rows gram, int atoms) {
    super(gram, atoms);
  }

  /** Sweeps stopped lanes too, which is cheaper than asking. */
  @Override
  void sweep(float[] scores, int[] starts, GroupFit fit, int[] chosen, int step) {
    float[] g = gram.data();
    float[] x = fit.x;
    int end = step * LANES;

    int lanes = fit.lanes;
    for (int lane = 0; lane < LANES; lane++) {
      int at = starts[lane];
      FloatVector a0 = fromArray(FLOATS, scores, at);
      FloatVector a1 = fromArray(FLOATS, scores, at + LANES);
      FloatVector a2 = fromArray(FLOATS, scores, at + 2 * LANES);
      FloatVector a3 = WIDE ? fromArray(FLOATS, scores, at + 3 * LANES) : a0;
      FloatVector a4 = WIDE ? fromArray(FLOATS, scores, at + 4 * LANES) : a0;
      for (int slot = lane; slot < end; slot += lanes) {
        FloatVector weight = broadcast(FLOATS, -x[slot]);
        int row = gram.at() + chosen[slot] * PANEL;
        a0 = fromArray(FLOATS, g, row).fma(weight, a0);
        a1 = fromArray(FLOATS, g, row + LANES).fma(weight, a1);
        a2 = fromArray(FLOATS, g, row + 2 * LANES).fma(weight, a2);
        if (WIDE) {
          a3 = fromArray(FLOATS, g, row + 3 * LANES).fma(weight, a3);
          a4 = fromArray(FLOATS, g, row + 4 * LANES).fma(weight, a4);
        }
      }
      IntVector largest = a0.reinterpretAsInts().lanewise(AND, MAGNITUDES);
      IntVector size = a1.reinterpretAsInts().lanewise(AND, MAGNITUDES);
      IntVector winners =
          largest.lanewise(SUB, size).lanewise(ASHR, SIGN_SHIFT).lanewise(AND, COLUMN_1);
      largest = size.lanewise(MAX, largest);
      size = a2.reinterpretAsInts().lanewise(AND, MAGNITUDES);
      winners =
          largest
              .lanewise(SUB, size)
              .lanewise(ASHR, SIGN_SHIFT)
              .lanewise(AND, COLUMN_2)
              .lanewise(MAX, winners);
      largest = size.lanewise(MAX, largest);
      if (WIDE) {
        size = a3.reinterpretAsInts().lanewise(AND, MAGNITUDES);
        winners =
            largest
                .lanewise(SUB, size)
                .lanewise(ASHR, SIGN_SHIFT)
                .lanewise(AND, COLUMN_3)
                .lanewise(MAX, winners);
        largest = size.lanewise(MAX, largest);
        size = a4.reinterpretAsInts().lanewise(AND, MAGNITUDES);
        winners =
            largest
                .lanewise(SUB, size)
                .lanewise(ASHR, SIGN_SHIFT)
                .lanewise(AND, COLUMN_4)
                .lanewise(MAX, winners);
        largest = size.lanewise(MAX, largest);
      }
      EXACT_INTS.cast(largest).intoArray(finalists, 2 * lane * LANES);
      EXACT_INTS.cast(winners).intoArray(finalists, (2 * lane + 1) * LANES);
    }
  }
}
