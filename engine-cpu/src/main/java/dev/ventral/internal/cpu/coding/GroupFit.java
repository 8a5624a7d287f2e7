package dev.ventral.internal.cpu.coding;

import static dev.ventral.internal.cpu.coding.Stopping.STOPPED;
import static dev.ventral.internal.cpu.core.Simd.EXACT;
import static dev.ventral.internal.cpu.core.Simd.FLOATS;
import static dev.ventral.internal.cpu.core.Simd.LANES;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static jdk.incubator.vector.VectorOperators.GT;

import dev.ventral.engine.op.Omp;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorMask;

/**
 * The least-squares fits of a group of signals, which grow by an atom a step.
 *
 * <p>With chosen atoms I, the Cholesky factor L of G[I, I] gains a row, and the coefficients x
 * solve Lᵀx = z, where L z = a[I]. Each array holds, for each of its entries, one value a lane.
 */
final class GroupFit {
  /** Not a constant, so that C2 does not split a short loop with this step in three. */
  final int lanes;

  /** The rows of L, one after another, with the reciprocal in place of each diagonal entry. */
  final float[] factor;

  final float[] z;
  final float[] x;
  final float[] norms;

  /** The share of each signal's energy that is unexplained. */
  final float[] shares;

  /** The correlation that an atom must exceed. */
  final float[] thresholds;

  /** The share at or below which each signal stops. */
  final float[] enough;

  /** Each candidate's squared distance from the span of the atoms before it. */
  private final float[] distances = new float[LANES];

  GroupFit(Omp op) {
    lanes = LANES;
    enough = new float[lanes];
    factor = new float[rowOfFactor(op.sparsity())];
    z = new float[op.sparsity() * lanes];
    x = new float[z.length];
    norms = new float[lanes];
    shares = new float[lanes];
    thresholds = new float[lanes];
  }

  /**
   * Takes the candidate of each lane, whose Gram entries are in row {@code step} of the factor and
   * whose first correlation is in z. A lane that refuses its candidate gives it a weight of zero,
   * and stops.
   */
  void extend(int step) {
    int row = rowOfFactor(step);
    int slot = step * LANES;
    EXACT.cast(broadcast(FLOATS, 1f)).intoArray(distances, 0);
    for (int i = 0; i < step; i++) {
      solveForward(step, i);
    }
    decide(row + slot, slot);
    System.arraycopy(z, 0, x, 0, slot + LANES);
    for (int i = step; i >= 0; i--) {
      solveBackward(rowOfFactor(i), i * LANES);
    }
  }

  /** Finishes an entry of the new row of L, and takes its part out of all that follows. */
  private void solveForward(int step, int entry) {
    int row = rowOfFactor(step);
    int slot = step * LANES;
    int i = entry * LANES;
    int above = rowOfFactor(entry) + i;
    FloatVector w = fromArray(FLOATS, factor, row + i).mul(fromArray(FLOATS, factor, above));
    EXACT.cast(w).intoArray(factor, row + i);
    FloatVector minus = w.neg();
    for (int j = i + LANES; j < slot; j += lanes) {
      above += j;
      EXACT
          .cast(minus.fma(fromArray(FLOATS, factor, above), fromArray(FLOATS, factor, row + j)))
          .intoArray(factor, row + j);
    }
    EXACT.cast(minus.fma(w, fromArray(FLOATS, distances, 0))).intoArray(distances, 0);
    EXACT.cast(minus.fma(fromArray(FLOATS, z, i), fromArray(FLOATS, z, slot))).intoArray(z, slot);
  }

  private void decide(int diagonal, int slot) {
    FloatVector distance = fromArray(FLOATS, distances, 0);
    FloatVector correlation = fromArray(FLOATS, z, slot);
    FloatVector threshold = fromArray(FLOATS, thresholds, 0);
    FloatVector share = fromArray(FLOATS, shares, 0);
    VectorMask<Float> taken =
        correlation
            .abs()
            .compare(GT, threshold)
            .and(distance.compare(GT, broadcast(FLOATS, Omp.DEPENDENT)))
            .and(share.compare(GT, fromArray(FLOATS, enough, 0)));
    FloatVector zero = FloatVector.zero(FLOATS);
    FloatVector reciprocal = broadcast(FLOATS, 1f).div(distance.sqrt());
    FloatVector projection = correlation.mul(reciprocal);
    FloatVector explained = projection.div(fromArray(FLOATS, norms, 0));
    EXACT.cast(zero.blend(reciprocal, taken)).intoArray(factor, diagonal);
    EXACT.cast(zero.blend(projection, taken)).intoArray(z, slot);
    EXACT.cast(share.blend(explained.neg().fma(explained, share), taken)).intoArray(shares, 0);
    EXACT.cast(broadcast(FLOATS, STOPPED).blend(threshold, taken)).intoArray(thresholds, 0);
  }

  /** Finishes coefficient {@code i}, and takes its part out of those before it. */
  private void solveBackward(int row, int i) {
    FloatVector weight = fromArray(FLOATS, x, i).mul(fromArray(FLOATS, factor, row + i));
    EXACT.cast(weight).intoArray(x, i);
    FloatVector minus = weight.neg();
    for (int j = 0; j < i; j += lanes) {
      EXACT
          .cast(minus.fma(fromArray(FLOATS, factor, row + j), fromArray(FLOATS, x, j)))
          .intoArray(x, j);
    }
  }

  int rowOfFactor(int row) {
    return row * (row + 1) / 2 * lanes;
  }

  boolean isOpen(int lane) {
    return thresholds[lane] < STOPPED;
  }

  boolean anyOpen() {
    for (int lane = 0; lane < lanes; lane++) {
      if (isOpen(lane)) {
        return true;
      }
    }
    return false;
  }
}
