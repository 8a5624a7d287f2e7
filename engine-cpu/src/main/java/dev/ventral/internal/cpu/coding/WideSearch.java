package dev.ventral.internal.cpu.coding;

import static dev.ventral.internal.cpu.core.Simd.EXACT;
import static dev.ventral.internal.cpu.core.Simd.FLOATS;
import static dev.ventral.internal.cpu.core.Simd.LANES;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static jdk.incubator.vector.VectorOperators.ASHR;

import dev.ventral.internal.cpu.core.Rows;
import dev.ventral.internal.cpu.core.Sizes;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;

/**
 * The search of many atoms. Each pass along them takes off up to four Gram rows, and the last pass
 * also searches.
 */
final class WideSearch extends VectorSearch {
  private static final int PASS_ROWS = 4;

  /** The atoms, rounded up to whole vectors. */
  private final int columns;

  /** The correlations between passes. */
  private final float[] line;

  WideSearch(Rows gram, int atoms) {
    super(gram, atoms);
    columns = Sizes.roundUp(atoms, LANES);
    line = new float[columns];
  }

  @Override
  void sweep(float[] scores, int[] starts, GroupFit fit, int[] chosen, int step) {
    int last = Math.max(0, step - 1) / PASS_ROWS * PASS_ROWS;
    for (int lane = 0; lane < LANES; lane++) {
      if (fit.isOpen(lane)) {
        float[] source = scores;
        int at = starts[lane];
        for (int done = 0; done < last; done += PASS_ROWS) {
          subtract(source, at, fit.x, chosen, done * LANES + lane);
          source = line;
          at = 0;
        }
        search(source, at, fit.x, chosen, last * LANES + lane, step - last);
      }
    }
  }

  private void subtract(float[] source, int at, float[] x, int[] chosen, int slot) {
    float[] g = gram.data();
    int row0 = gram.start(chosen[slot]);
    int row1 = gram.start(chosen[slot + LANES]);
    int row2 = gram.start(chosen[slot + 2 * LANES]);
    int row3 = gram.start(chosen[slot + 3 * LANES]);
    FloatVector x0 = broadcast(FLOATS, -x[slot]);
    FloatVector x1 = broadcast(FLOATS, -x[slot + LANES]);
    FloatVector x2 = broadcast(FLOATS, -x[slot + 2 * LANES]);
    FloatVector x3 = broadcast(FLOATS, -x[slot + 3 * LANES]);
    for (int i = 0; i < columns; i += LANES) {
      FloatVector a = x0.fma(fromArray(FLOATS, g, row0 + i), fromArray(FLOATS, source, at + i));
      a = x1.fma(fromArray(FLOATS, g, row1 + i), a);
      a = x2.fma(fromArray(FLOATS, g, row2 + i), a);
      EXACT.cast(x3.fma(fromArray(FLOATS, g, row3 + i), a)).intoArray(line, i);
    }
  }

  /** Takes off the last few rows, and notes the largest magnitude of each vector lane. */
  private void search(float[] source, int at, float[] x, int[] chosen, int slot, int rows) {
    float[] g = gram.data();
    // Rows come in twos, and a missing one is the first again, with no weight.
    int row0 = gram.start(chosen[slot]);
    int row1 = rows > 1 ? gram.start(chosen[slot + LANES]) : row0;
    int row2 = rows > 2 ? gram.start(chosen[slot + 2 * LANES]) : row0;
    int row3 = rows > 3 ? gram.start(chosen[slot + 3 * LANES]) : row0;
    FloatVector x0 = broadcast(FLOATS, -x[slot]);
    FloatVector x1 = broadcast(FLOATS, rows > 1 ? -x[slot + LANES] : 0);
    FloatVector x2 = broadcast(FLOATS, rows > 2 ? -x[slot + 2 * LANES] : 0);
    FloatVector x3 = broadcast(FLOATS, rows > 3 ? -x[slot + 3 * LANES] : 0);
    IntVector largest = IntVector.zero(INTS);
    // The vectors since each lane last rose. A rise sets all its bits, and adding 1 makes that 0.
    IntVector ages = IntVector.broadcast(INTS, -1);
    for (int i = 0; i < columns; i += LANES) {
      FloatVector a = fromArray(FLOATS, source, at + i);
      if (rows > 0) {
        a = x0.fma(fromArray(FLOATS, g, row0 + i), a);
        a = x1.fma(fromArray(FLOATS, g, row1 + i), a);
      }
      if (rows > 2) {
        a = x2.fma(fromArray(FLOATS, g, row2 + i), a);
        a = x3.fma(fromArray(FLOATS, g, row3 + i), a);
      }
      IntVector size = a.reinterpretAsInts().and(MAGNITUDE);
      ages = largest.sub(size).lanewise(ASHR, SIGN_SHIFT).or(ages).add(1);
      largest = size.max(largest);
    }
    IntVector winners = ages.mul(-LANES).add(columns - LANES);
    int lane = slot % LANES;
    EXACT_INTS.cast(largest).intoArray(finalists, 2 * lane * LANES);
    EXACT_INTS.cast(winners).intoArray(finalists, (2 * lane + 1) * LANES);
  }
}
