package dev.ventral.internal.cpu.coding;

import dev.ventral.engine.op.Omp;
import dev.ventral.internal.cpu.core.Arithmetic;
import dev.ventral.internal.cpu.core.Rows;
import dev.ventral.internal.cpu.window.Scores;

/**
 * Pursues one signal at a time, so that the rows which a long code reads again and again stay in
 * cache.
 *
 * <p>Each chosen atom is made orthogonal to those before it. Its <i>row</i> holds the inner
 * products of what is left of it with every atom, so taking it off the residual's correlations is
 * one scaled addition. The weights are needed only at the end.
 */
final class SinglePursuit implements Pursuit {
  /** A gap after each row, which keeps the rows from falling in the same cache sets. */
  private static final int GAP = 16;

  private final Omp op;
  private final Rows gram;
  private final Arithmetic arithmetic;
  private final int atoms;

  /** The atoms, padded with zeros to whole strips, as the rows of the Gram matrix are. */
  private final int columns;

  private final Rows rows;
  private final Rows correlations;
  private final Rows zeros;
  private final int[] chosen;

  /** For each row, one over the squared length of what was left of its atom. */
  private final float[] reciprocals;

  /** The signal's weight on what was left of each atom and, at the end, on the atom itself. */
  private final float[] weights;

  /** Minus the candidate's weight on what was left of each atom before it. */
  private final float[] overlaps;

  SinglePursuit(Omp op, Rows gram, Arithmetic arithmetic) {
    this.op = op;
    this.gram = gram;
    this.arithmetic = arithmetic;
    atoms = op.atoms().shape().rows();
    columns = gram.stride();
    rows = Rows.zeros(op.sparsity(), columns + GAP);
    correlations = Rows.zeros(1, columns);
    zeros = Rows.zeros(1, columns);
    chosen = new int[op.sparsity()];
    reciprocals = new float[op.sparsity()];
    weights = new float[op.sparsity()];
    overlaps = new float[op.sparsity()];
  }

  @Override
  public void code(Scores scores, Codes codes) {
    for (int signal = 0; signal < scores.count(); signal++) {
      System.arraycopy(
          scores.data(), scores.start(signal), correlations.data(), correlations.at(), atoms);
      pursue(scores.window(signal), scores.energy(signal), codes);
    }
  }

  private void pursue(int window, double energy, Codes codes) {
    double divisor = op.conditioning().divisorFor(energy);
    float threshold = Stopping.threshold(op, energy, divisor);
    float enough = Stopping.share(op, energy, divisor);
    double share = 1;
    int steps = 0;
    while (steps < op.sparsity() && share > enough) {
      int atom = steps == 0 ? search(0, zeros) : search(-weights[steps - 1], makeRow(steps - 1));
      float correlation = correlations.data()[correlations.at() + atom];
      float distance = distanceFromSpan(atom, steps);
      if (!(Math.abs(correlation) > threshold && distance > Omp.DEPENDENT)) {
        break;
      }
      chosen[steps] = atom;
      reciprocals[steps] = 1 / distance;
      weights[steps] = correlation / distance;
      share -= (double) correlation * weights[steps++] / energy;
    }
    solveBackward(steps);
    codes.residuals[window] = (float) (Math.max(share, 0) * energy / (divisor * divisor));
    for (int step = 0; step < steps; step++) {
      codes.atoms[window * op.sparsity() + step] = chosen[step];
      codes.weights[window * op.sparsity() + step] = (float) (weights[step] / divisor);
    }
  }

  /** Returns an atom's squared distance from the span of those chosen, and notes its overlaps. */
  private float distanceFromSpan(int atom, int steps) {
    float distance = 1;
    for (int step = 0; step < steps; step++) {
      if (chosen[step] == atom) {
        // A chosen atom wins again only when nothing but rounding is left.
        return 0;
      }
      float product = rows.data()[rows.start(step) + atom];
      overlaps[step] = -product * reciprocals[step];
      distance += overlaps[step] * product;
    }
    return distance;
  }

  private Rows makeRow(int step) {
    arithmetic.addEarlierRows(gram.from(chosen[step], 0), overlaps, rows, step, columns);
    return rows.from(step, 0);
  }

  /** Adds a weighted row to the residual's correlations, and returns the best atom. */
  private int search(float weight, Rows row) {
    return arithmetic.addScaledAndSearch(
        weight, row.data(), row.at(), correlations.data(), correlations.at(), columns);
  }

  private void solveBackward(int steps) {
    for (int step = steps - 2; step >= 0; step--) {
      float later = 0;
      for (int after = step + 1; after < steps; after++) {
        later += rows.data()[rows.start(step) + chosen[after]] * weights[after];
      }
      weights[step] -= later * reciprocals[step];
    }
  }
}
