package dev.ventral.internal.cpu.coding;

import dev.ventral.engine.op.Omp;
import java.util.Arrays;

/**
 * The least-squares fits of a group of signals, which grow by an atom a step.
 *
 * <p>With chosen atoms I, the Cholesky factor L of G[I, I] gains a row, and the coefficients x
 * solve Lᵀx = z, where L z = a[I]. Each array holds, for each of its entries, one value a lane.
 */
abstract class Fit {
  /** The threshold of a lane that takes no more atoms. */
  static final float STOPPED = Float.POSITIVE_INFINITY;

  /** A share of the energy below this is lost in float32 rounding, so it cannot end a pursuit. */
  private static final float LEAST_SHARE = 1e-6f;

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

  Fit(Omp op, int lanes) {
    this.lanes = lanes;
    enough = new float[lanes];
    Arrays.fill(enough, stoppingShare(op.tolerance() * op.tolerance()));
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
  abstract void extend(int step);

  /** Returns what {@link #enough} holds for a share of the energy. */
  static float stoppingShare(double share) {
    return share >= LEAST_SHARE ? (float) share : Float.NEGATIVE_INFINITY;
  }

  final int rowOfFactor(int row) {
    return row * (row + 1) / 2 * lanes;
  }

  final boolean isOpen(int lane) {
    return thresholds[lane] < STOPPED;
  }

  final boolean anyOpen() {
    for (int lane = 0; lane < lanes; lane++) {
      if (isOpen(lane)) {
        return true;
      }
    }
    return false;
  }
}
