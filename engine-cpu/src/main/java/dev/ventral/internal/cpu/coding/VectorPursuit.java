package dev.ventral.internal.cpu.coding;

import static dev.ventral.internal.cpu.core.Simd.FLOATS;
import static dev.ventral.internal.cpu.core.Simd.LANES;
import static dev.ventral.internal.cpu.core.Simd.PANEL;
import static dev.ventral.internal.cpu.core.Simd.WIDE;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static jdk.incubator.vector.VectorOperators.GT;
import static jdk.incubator.vector.VectorOperators.MAX;
import static jdk.incubator.vector.VectorOperators.MIN;
import static jdk.incubator.vector.VectorOperators.NE;

import dev.ventral.engine.op.Omp;
import dev.ventral.internal.cpu.core.Rows;
import java.util.stream.IntStream;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorSpecies;

/** The pursuit in the Vector API, with as many signals in step as a vector has lanes. */
final class VectorPursuit extends GroupPursuit {
  private static final VectorSpecies<Integer> INTS = FLOATS.withLanes(int.class);
  private static final int[] LANE_NUMBERS = IntStream.range(0, LANES).toArray();

  /** Clears a float's sign. What is left orders like an int, and int maxima are much cheaper. */
  private static final int MAGNITUDE = Integer.MAX_VALUE;

  private VectorPursuit(Omp op, Rows gram) {
    super(op, gram, LANES);
  }

  static GroupPursuit create(Omp op, Rows gram) {
    return new VectorPursuit(op, gram);
  }

  @Override
  int strongest(float[] scores, int at, int lane, int step) {
    float[] entries = gram.data();
    int columns = gram.stride();
    int end = step * LANES;
    IntVector largest = IntVector.zero(INTS);
    IntVector winners = IntVector.zero(INTS);
    IntVector atoms = IntVector.fromArray(INTS, LANE_NUMBERS, 0);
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
      IntVector size = a0.reinterpretAsInts().and(MAGNITUDE);
      winners = winners.blend(atoms, size.compare(GT, largest));
      largest = largest.max(size);
      size = a1.reinterpretAsInts().and(MAGNITUDE);
      winners = winners.blend(atoms.add(LANES), size.compare(GT, largest));
      largest = largest.max(size);
      size = a2.reinterpretAsInts().and(MAGNITUDE);
      winners = winners.blend(atoms.add(2 * LANES), size.compare(GT, largest));
      largest = largest.max(size);
      if (WIDE) {
        size = a3.reinterpretAsInts().and(MAGNITUDE);
        winners = winners.blend(atoms.add(3 * LANES), size.compare(GT, largest));
        largest = largest.max(size);
        size = a4.reinterpretAsInts().and(MAGNITUDE);
        winners = winners.blend(atoms.add(4 * LANES), size.compare(GT, largest));
        largest = largest.max(size);
      }
      atoms = atoms.add(PANEL);
    }
    VectorMask<Integer> beaten = largest.compare(NE, largest.reduceLanes(MAX));
    return winners.blend(Integer.MAX_VALUE, beaten).reduceLanes(MIN);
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
