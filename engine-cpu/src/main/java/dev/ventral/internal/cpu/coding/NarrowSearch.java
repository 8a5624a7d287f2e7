package dev.ventral.internal.cpu.coding;

import static dev.ventral.internal.cpu.core.Simd.FLOATS;
import static dev.ventral.internal.cpu.core.Simd.INDEX;
import static dev.ventral.internal.cpu.core.Simd.LANES;
import static dev.ventral.internal.cpu.core.Simd.WIDE;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static jdk.incubator.vector.VectorOperators.AND;
import static jdk.incubator.vector.VectorOperators.MAX;
import static jdk.incubator.vector.VectorOperators.OR;
import static jdk.incubator.vector.VectorOperators.SUB;

import dev.ventral.internal.cpu.core.Rows;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;

/** The search of so few atoms that their correlations all stay in registers. */
final class NarrowSearch extends VectorSearch {
  /** The columns that are searched: five vectors, or ten where vectors are short. */
  static final int COLUMNS = (WIDE ? 5 : 10) * LANES;

  // Ready-made vectors keep the sweep short enough for C2 to inline all of it.
  private static final IntVector MAGNITUDES = IntVector.broadcast(INTS, MAGNITUDE);
  private static final IntVector RANK_0 = rank(0);
  private static final IntVector RANK_1 = rank(1);
  private static final IntVector RANK_2 = rank(2);
  private static final IntVector RANK_3 = rank(3);
  private static final IntVector RANK_4 = rank(4);
  private static final IntVector RANK_5 = rank(5);
  private static final IntVector RANK_6 = rank(6);
  private static final IntVector RANK_7 = rank(7);
  private static final IntVector RANK_8 = rank(8);
  private static final IntVector RANK_9 = rank(9);

  NarrowSearch(Rows gram, int atoms) {
    super(gram, atoms);
  }

  /** Counts down from the first vector, so that the highest rank is the earliest column. */
  private static IntVector rank(int vector) {
    return IntVector.broadcast(INTS, (9 - vector) * LANES);
  }

  /** Sweeps stopped lanes too, which is cheaper than asking. */
  @Override
  void sweep(float[] scores, int[] starts, GroupFit fit, int[] chosen, int step) {
    float[] g = gram.data();
    float[] x = fit.x;
    int end = step * LANES;
    int lanes = fit.lanes;
    for (int lane = 0; lane < LANES; lane++) {
      int at = starts[lane] & INDEX;
      FloatVector a0 = fromArray(FLOATS, scores, at);
      FloatVector a1 = fromArray(FLOATS, scores, at + LANES);
      FloatVector a2 = fromArray(FLOATS, scores, at + 2 * LANES);
      FloatVector a3 = fromArray(FLOATS, scores, at + 3 * LANES);
      FloatVector a4 = fromArray(FLOATS, scores, at + 4 * LANES);
      FloatVector a5 = WIDE ? a0 : fromArray(FLOATS, scores, at + 5 * LANES);
      FloatVector a6 = WIDE ? a0 : fromArray(FLOATS, scores, at + 6 * LANES);
      FloatVector a7 = WIDE ? a0 : fromArray(FLOATS, scores, at + 7 * LANES);
      FloatVector a8 = WIDE ? a0 : fromArray(FLOATS, scores, at + 8 * LANES);
      FloatVector a9 = WIDE ? a0 : fromArray(FLOATS, scores, at + 9 * LANES);
      for (int slot = lane; slot < end; slot += lanes) {
        FloatVector weight = broadcast(FLOATS, -x[slot]);
        int row = gram.start(chosen[slot]) & INDEX;
        a0 = weight.fma(fromArray(FLOATS, g, row), a0);
        a1 = weight.fma(fromArray(FLOATS, g, row + LANES), a1);
        a2 = weight.fma(fromArray(FLOATS, g, row + 2 * LANES), a2);
        a3 = weight.fma(fromArray(FLOATS, g, row + 3 * LANES), a3);
        a4 = weight.fma(fromArray(FLOATS, g, row + 4 * LANES), a4);
        if (!WIDE) {
          a5 = weight.fma(fromArray(FLOATS, g, row + 5 * LANES), a5);
          a6 = weight.fma(fromArray(FLOATS, g, row + 6 * LANES), a6);
          a7 = weight.fma(fromArray(FLOATS, g, row + 7 * LANES), a7);
          a8 = weight.fma(fromArray(FLOATS, g, row + 8 * LANES), a8);
          a9 = weight.fma(fromArray(FLOATS, g, row + 9 * LANES), a9);
        }
      }
      IntVector size0 = a0.reinterpretAsInts().lanewise(AND, MAGNITUDES);
      IntVector size1 = a1.reinterpretAsInts().lanewise(AND, MAGNITUDES);
      IntVector size2 = a2.reinterpretAsInts().lanewise(AND, MAGNITUDES);
      IntVector size3 = a3.reinterpretAsInts().lanewise(AND, MAGNITUDES);
      IntVector size4 = a4.reinterpretAsInts().lanewise(AND, MAGNITUDES);
      IntVector size5 = WIDE ? size0 : a5.reinterpretAsInts().lanewise(AND, MAGNITUDES);
      IntVector size6 = WIDE ? size0 : a6.reinterpretAsInts().lanewise(AND, MAGNITUDES);
      IntVector size7 = WIDE ? size0 : a7.reinterpretAsInts().lanewise(AND, MAGNITUDES);
      IntVector size8 = WIDE ? size0 : a8.reinterpretAsInts().lanewise(AND, MAGNITUDES);
      IntVector size9 = WIDE ? size0 : a9.reinterpretAsInts().lanewise(AND, MAGNITUDES);
      IntVector largest =
          size0.lanewise(MAX, size1).lanewise(MAX, size2).lanewise(MAX, size3).lanewise(MAX, size4);
      if (!WIDE) {
        largest =
            largest
                .lanewise(MAX, size5)
                .lanewise(MAX, size6)
                .lanewise(MAX, size7)
                .lanewise(MAX, size8)
                .lanewise(MAX, size9);
      }
      // A beaten vector gets a negative rank.
      IntVector best = size0.lanewise(SUB, largest).lanewise(OR, RANK_0);
      best = size1.lanewise(SUB, largest).lanewise(OR, RANK_1).lanewise(MAX, best);
      best = size2.lanewise(SUB, largest).lanewise(OR, RANK_2).lanewise(MAX, best);
      best = size3.lanewise(SUB, largest).lanewise(OR, RANK_3).lanewise(MAX, best);
      best = size4.lanewise(SUB, largest).lanewise(OR, RANK_4).lanewise(MAX, best);
      if (!WIDE) {
        best = size5.lanewise(SUB, largest).lanewise(OR, RANK_5).lanewise(MAX, best);
        best = size6.lanewise(SUB, largest).lanewise(OR, RANK_6).lanewise(MAX, best);
        best = size7.lanewise(SUB, largest).lanewise(OR, RANK_7).lanewise(MAX, best);
        best = size8.lanewise(SUB, largest).lanewise(OR, RANK_8).lanewise(MAX, best);
        best = size9.lanewise(SUB, largest).lanewise(OR, RANK_9).lanewise(MAX, best);
      }
      EXACT_INTS.cast(largest).intoArray(finalists, 2 * lane * LANES);
      EXACT_INTS.cast(RANK_0.lanewise(SUB, best)).intoArray(finalists, (2 * lane + 1) * LANES);
    }
  }
}
