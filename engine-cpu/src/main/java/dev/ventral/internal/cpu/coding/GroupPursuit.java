package dev.ventral.internal.cpu.coding;

import dev.ventral.engine.op.Omp;
import dev.ventral.internal.cpu.core.Rows;
import dev.ventral.internal.cpu.window.Scores;
import java.util.Arrays;

/**
 * Orthogonal matching pursuit of a group of signals in step, for one thread.
 *
 * <p>With first correlations a, Gram matrix G, chosen atoms I and coefficients x, the residual's
 * correlations are a − G[:, I] x. They are searched as they are formed, and never stored. The
 * Cholesky factor L of G[I, I] then grows by a row, and x solves Lᵀx = z, where L z = a[I].
 *
 * <p>The search is vectorised across atoms, and the small solves across signals. So each array
 * below holds, for each of its entries, one value a <i>lane</i>, and a lane is a signal.
 */
abstract class GroupPursuit {
  /** A share of the energy below this is lost in float32 rounding, so it cannot end a pursuit. */
  private static final float LEAST_SHARE = 1e-6f;

  final Rows gram;
  final int lanes;

  /** Where the Gram row of each chosen atom starts. */
  final int[] gramRows;

  /** The rows of L, one after another, with the reciprocal in place of each diagonal entry. */
  final float[] factor;

  final float[] z;
  final float[] x;
  final float[] norms;

  /** The share of each signal's energy that is unexplained. */
  final float[] shares;

  /** The correlation that an atom must exceed; infinite once a signal has stopped. */
  final float[] thresholds;

  /** The share at or below which a signal stops. */
  final float enough;

  private final Omp op;
  private final int atoms;
  private final int[] chosen;
  private final double[] scales;

  GroupPursuit(Omp op, Rows gram, int lanes) {
    this.op = op;
    this.gram = gram;
    this.lanes = lanes;
    atoms = op.atoms().shape().rows();
    float share = op.tolerance() * op.tolerance();
    enough = share >= LEAST_SHARE ? share : Float.NEGATIVE_INFINITY;
    chosen = new int[op.sparsity() * lanes];
    gramRows = new int[chosen.length];
    factor = new float[rowOfFactor(op.sparsity())];
    z = new float[chosen.length];
    x = new float[chosen.length];
    norms = new float[lanes];
    shares = new float[lanes];
    thresholds = new float[lanes];
    scales = new double[lanes];
  }

  /** Correlates the atoms with a lane's residual after {@code step} atoms. */
  abstract void search(float[] scores, int at, int lane, int step);

  /** Returns the first atom that the lane's last search found most correlated. */
  abstract int strongest(int lane);

  /**
   * Takes the candidate of each lane, whose Gram entries are in row {@code step} of the factor and
   * whose first correlation is in z. A lane that refuses its candidate gets a weight of zero for
   * it, and an infinite threshold.
   */
  abstract void extend(int step);

  /** Returns where a row of the factor starts. */
  final int rowOfFactor(int row) {
    return row * (row + 1) / 2 * lanes;
  }

  final void code(Scores scores, Codes codes) {
    for (int first = 0; first < scores.count(); first += lanes) {
      int signals = Math.min(lanes, scores.count() - first);
      begin(scores, first, signals);
      int steps = 0;
      while (steps < op.sparsity() && propose(scores, first, steps)) {
        extend(steps++);
      }
      finish(scores, first, signals, steps, codes);
    }
  }

  private void begin(Scores scores, int first, int signals) {
    Arrays.fill(thresholds, Float.POSITIVE_INFINITY);
    Arrays.fill(shares, 1);
    for (int lane = 0; lane < signals; lane++) {
      double energy = scores.energy(first + lane);
      double divisor = op.conditioning().divisorFor(energy);
      double negligible = Omp.NEGLIGIBLE * energy + op.floor() * divisor * divisor;
      scales[lane] = 1 / divisor;
      norms[lane] = (float) Math.sqrt(energy);
      // False for a flat signal and for one that is not finite, neither of which is searched.
      if (energy > negligible) {
        thresholds[lane] = (float) Math.sqrt(negligible);
      }
    }
  }

  /** Finds each lane's candidate, and returns whether any lane has one. */
  private boolean propose(Scores scores, int first, int step) {
    float[] data = scores.data();
    float[] entries = gram.data();
    int row = rowOfFactor(step);
    boolean any = false;
    for (int lane = 0; lane < lanes; lane++) {
      if (thresholds[lane] < Float.POSITIVE_INFINITY) {
        search(data, scores.start(first + lane), lane, step);
        any = true;
      }
    }
    for (int lane = 0; lane < lanes; lane++) {
      chosen[step * lanes + lane] = strongest(lane);
    }
    for (int lane = 0; lane < lanes; lane++) {
      int slot = step * lanes + lane;
      int atom = chosen[slot];
      boolean open = thresholds[lane] < Float.POSITIVE_INFINITY && atom < atoms;
      for (int earlier = lane; earlier < slot; earlier += lanes) {
        // A chosen atom wins again only when nothing but rounding is left.
        open &= chosen[earlier] != atom;
        factor[row + earlier] = open ? entries[gramRows[earlier] + atom] : 0;
      }
      if (open) {
        gramRows[slot] = gram.start(atom);
        z[slot] = data[scores.start(first + lane) + atom];
      } else {
        thresholds[lane] = Float.POSITIVE_INFINITY;
      }
    }
    return any;
  }

  private void finish(Scores scores, int first, int signals, int steps, Codes codes) {
    for (int lane = 0; lane < signals; lane++) {
      int window = scores.window(first + lane);
      double scale = scales[lane];
      double energy = scores.energy(first + lane) * scale * scale;
      codes.residuals[window] = (float) (Math.max(shares[lane], 0) * energy);
      int slot = window * op.sparsity();
      for (int step = 0; step < steps; step++) {
        float weight = x[step * lanes + lane];
        codes.atoms[slot + step] = chosen[step * lanes + lane];
        codes.weights[slot + step] = weight == 0 ? 0 : (float) (weight * scale);
      }
    }
  }
}
