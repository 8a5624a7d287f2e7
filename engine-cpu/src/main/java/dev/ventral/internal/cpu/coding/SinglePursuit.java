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
  private final Omp op;
  private final Rows gram;
  private final Arithmetic arithmetic;
  private final int atoms;

  /** The atoms, padded with zeros to whole strips, as the rows of the Gram matrix are. */
  private final int columns;

  private final int stripWidth;

  /** The rows, then one of zeros, as {@link Arithmetic#addEarlierRows} wants them. */
  private final Rows strips;

  private final Rows correlations;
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
    stripWidth = arithmetic.stripWidth();
    // An odd number of rows keeps the strips from falling in the same cache sets.
    strips = Rows.zeros(columns / stripWidth, ((op.sparsity() + 1) | 1) * stripWidth);
    correlations = Rows.zeros(1, columns);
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
      int atom =
          steps == 0 ? search(0, op.sparsity()) : search(-weights[steps - 1], makeRow(steps - 1));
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
    int place = placeOf(atom);
    for (int step = 0; step < steps; step++) {
      if (chosen[step] == atom) {
        // A chosen atom wins again only when nothing but rounding is left.
        return 0;
      }
      float product = strips.data()[place + step * stripWidth];
      overlaps[step] = -product * reciprocals[step];
      distance += overlaps[step] * product;
    }
    return distance;
  }

  /** Returns where the first row has an atom's value. */
  private int placeOf(int atom) {
    return strips.start(atom / stripWidth) + atom % stripWidth;
  }

  private int makeRow(int step) {
    arithmetic.addEarlierRows(gram.from(chosen[step], 0), overlaps, strips, step, columns);
    return step;
  }

  /** Adds a weighted row to the residual's correlations, and returns the best atom. */
  private int search(float weight, int row) {
    return arithmetic.addScaledAndSearch(weight, strips, row, correlations, columns);
  }

  private void solveBackward(int steps) {
    for (int step = steps - 1; step > 0; step--) {
      int place = placeOf(chosen[step]);
      for (int before = 0; before < step; before++) {
        weights[before] -=
            strips.data()[place + before * stripWidth] * reciprocals[before] * weights[step];
      }
    }
  }
}
