package dev.ventral.internal.cpu.coding;

import static dev.ventral.internal.cpu.core.Simd.FLOATS;
import static dev.ventral.internal.cpu.core.Simd.LANES;
import static dev.ventral.internal.cpu.core.Simd.PANEL;
import static dev.ventral.internal.cpu.core.Simd.WIDE;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static jdk.incubator.vector.VectorOperators.GT;
import static jdk.incubator.vector.VectorOperators.LE;
import static jdk.incubator.vector.VectorOperators.MAX;
import static jdk.incubator.vector.VectorOperators.MIN;
import static jdk.incubator.vector.VectorOperators.NE;

import dev.ventral.engine.op.Omp;
import dev.ventral.internal.cpu.core.Rows;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorMask;

/** The pursuit in the Vector API, with as many signals in step as a vector has lanes. */
final class VectorPursuit extends GroupPursuit {
  /** The number of each column of a panel. */
  private static final float[] COLUMNS = new float[PANEL];

  static {
    for (int column = 0; column < PANEL; column++) {
      COLUMNS[column] = (float) column;
    }
  }

  /** For each signal, a vector of the largest magnitudes, and one of the atoms that have them. */
  private final float[] finalists = new float[2 * LANES * LANES];

  private VectorPursuit(Omp op, Rows gram) {
    super(op, gram, LANES);
  }

  static GroupPursuit create(Omp op, Rows gram) {
    return new VectorPursuit(op, gram);
  }

  @Override
  void search(float[] scores, int at, int lane, int step) {
    float[] entries = gram.data();
    int columns = gram.stride();
    int end = step * LANES;
    FloatVector largest = FloatVector.zero(FLOATS);
    FloatVector winners = largest;
    for (int column = 0; column < columns; column += PANEL) {
      FloatVector a0 = fromArray(FLOATS, scores, at + column);
      FloatVector a1 = fromArray(FLOATS, scores, at + column + LANES);
      FloatVector a2 = fromArray(FLOATS, scores, at + column + 2 * LANES);
      FloatVector a3 = WIDE ? fromArray(FLOATS, scores, at + column + 3 * LANES) : a0;
      FloatVector a4 = WIDE ? fromArray(FLOATS, scores, at + column + 4 * LANES) : a0;
      for (int slot = lane; slot < end; slot += LANES) {
        FloatVector weight = broadcast(FLOATS, -x[slot]);
        int row = gramRows[slot] + column;
        a0 = fromArray(FLOATS, entries, row).fma(weight, a0);
        a1 = fromArray(FLOATS, entries, row + LANES).fma(weight, a1);
        a2 = fromArray(FLOATS, entries, row + 2 * LANES).fma(weight, a2);
        if (WIDE) {
          a3 = fromArray(FLOATS, entries, row + 3 * LANES).fma(weight, a3);
          a4 = fromArray(FLOATS, entries, row + 4 * LANES).fma(weight, a4);
        }
      }
      // Only a strictly larger magnitude wins, so ties stay with the lowest atom.
      FloatVector best = a0.abs();
      FloatVector atoms = fromArray(FLOATS, COLUMNS, 0);
      FloatVector rival = a1.abs();
      VectorMask<Float> wins = rival.compare(GT, best);
      best = best.blend(rival, wins);
      atoms = atoms.blend(fromArray(FLOATS, COLUMNS, LANES), wins);
      rival = a2.abs();
      wins = rival.compare(GT, best);
      best = best.blend(rival, wins);
      atoms = atoms.blend(fromArray(FLOATS, COLUMNS, 2 * LANES), wins);
      if (WIDE) {
        rival = a3.abs();
        wins = rival.compare(GT, best);
        best = best.blend(rival, wins);
        atoms = atoms.blend(fromArray(FLOATS, COLUMNS, 3 * LANES), wins);
        rival = a4.abs();
        wins = rival.compare(GT, best);
        best = best.blend(rival, wins);
        atoms = atoms.blend(fromArray(FLOATS, COLUMNS, 4 * LANES), wins);
      }
      VectorMask<Float> loses = best.compare(LE, largest);
      largest = best.blend(largest, loses);
      winners = atoms.add((float) column).blend(winners, loses);
    }
    largest.intoArray(finalists, 2 * lane * LANES);
    winners.intoArray(finalists, (2 * lane + 1) * LANES);
  }

  /** Floats that are not negative order like their bits, and int maxima are much cheaper. */
  @Override
  int strongest(int lane) {
    IntVector largest = fromArray(FLOATS, finalists, 2 * lane * LANES).reinterpretAsInts();
    IntVector winners = fromArray(FLOATS, finalists, (2 * lane + 1) * LANES).reinterpretAsInts();
    VectorMask<Integer> beaten = largest.compare(NE, largest.reduceLanes(MAX));
    return (int) Float.intBitsToFloat(winners.blend(Integer.MAX_VALUE, beaten).reduceLanes(MIN));
  }

  @Override
  void extend(int step) {
    solveForward(step);
    decide(step);
    solveBackward(step);
  }

  /** Turns the candidate's Gram entries into its row of the factor. */
  private void solveForward(int step) {
    int row = rowOfFactor(step);
    int above = 0;
    for (int i = 0; i < step * LANES; i += LANES) {
      FloatVector w = fromArray(FLOATS, factor, row + i);
      for (int j = 0; j < i; j += LANES) {
        w = w.sub(fromArray(FLOATS, factor, above + j).mul(fromArray(FLOATS, factor, row + j)));
      }
      w.mul(fromArray(FLOATS, factor, above + i)).intoArray(factor, row + i);
      above += i + LANES;
    }
  }

  private void decide(int step) {
    int row = rowOfFactor(step);
    int slot = step * LANES;
    FloatVector distance = broadcast(FLOATS, 1f);
    FloatVector correlation = fromArray(FLOATS, z, slot);
    for (int i = 0; i < slot; i += LANES) {
      FloatVector w = fromArray(FLOATS, factor, row + i);
      distance = distance.sub(w.mul(w));
      correlation = correlation.sub(w.mul(fromArray(FLOATS, z, i)));
    }
    FloatVector threshold = fromArray(FLOATS, thresholds, 0);
    FloatVector share = fromArray(FLOATS, shares, 0);
    VectorMask<Float> taken =
        correlation
            .abs()
            .compare(GT, threshold)
            .and(distance.compare(GT, Omp.DEPENDENT))
            .and(share.compare(GT, enough));
    FloatVector zero = FloatVector.zero(FLOATS);
    FloatVector reciprocal = broadcast(FLOATS, 1f).div(distance.sqrt());
    FloatVector projection = correlation.mul(reciprocal);
    FloatVector explained = projection.div(fromArray(FLOATS, norms, 0));
    zero.blend(reciprocal, taken).intoArray(factor, row + slot);
    zero.blend(projection, taken).intoArray(z, slot);
    share.blend(share.sub(explained.mul(explained)), taken).intoArray(shares, 0);
    broadcast(FLOATS, Float.POSITIVE_INFINITY).blend(threshold, taken).intoArray(thresholds, 0);
  }

  private void solveBackward(int step) {
    for (int i = step; i >= 0; i--) {
      int slot = i * LANES;
      FloatVector weight = fromArray(FLOATS, z, slot);
      for (int j = step; j > i; j--) {
        weight =
            weight.sub(
                fromArray(FLOATS, factor, rowOfFactor(j) + slot)
                    .mul(fromArray(FLOATS, x, j * LANES)));
      }
      weight.mul(fromArray(FLOATS, factor, rowOfFactor(i) + slot)).intoArray(x, slot);
    }
  }
}
