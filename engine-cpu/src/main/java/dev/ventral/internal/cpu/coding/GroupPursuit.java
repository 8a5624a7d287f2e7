package dev.ventral.internal.cpu.coding;

import dev.ventral.engine.op.Omp;
import dev.ventral.internal.cpu.core.Rows;
import dev.ventral.internal.cpu.window.Scores;
import java.util.Arrays;

/**
 * Pursues a group of signals in step, which suits short codes.
 *
 * <p>With first correlations a, Gram matrix G, chosen atoms I and coefficients x, the residual's
 * correlations are a − G[:, I] x. They are searched as they are formed, and never stored. The
 * search is vectorised across atoms, and the refitting of x across the signals, or <i>lanes</i>.
 */
final class GroupPursuit implements Pursuit {
  private final Omp op;
  private final Rows gram;
  private final VectorSearch search;
  private final GroupFit fit;
  private final int lanes;

  /** The atom of each step and lane. */
  private final int[] chosen;

  /** Where the scores of each lane's signal start. */
  private final int[] starts;

  /** What turns each lane's coefficients into those of its conditioned signal. */
  private final double[] scales;

  private GroupPursuit(Omp op, Rows gram) {
    this.op = op;
    this.gram = gram;
    search = VectorSearch.create(gram, op.atoms().shape().rows());
    fit = new GroupFit(op);
    lanes = fit.lanes;

    chosen = new int[op.sparsity() * lanes];
    starts = new int[lanes];
    scales = new double[lanes];
  }

  static Pursuit create(Omp op, Rows gram) {
    return new GroupPursuit(op, gram);
  }

  @Override
  public void code(Scores scores, Codes codes) {
    for (int first = 0; first < scores.count(); first += lanes) {
      int signals = Math.min(lanes, scores.count() - first);
      begin(scores, first, signals);
      int steps = 0;
      while (steps < op.sparsity() && fit.anyOpen()) {
        search.run(scores.data(), starts, fit, chosen, steps);
        propose(scores.data(), steps);
        fit.extend(steps++);
      }
      finish(scores, first, signals, steps, codes);
    }
  }

  private void begin(Scores scores, int first, int signals) {
    Arrays.fill(fit.thresholds, Stopping.STOPPED);
    Arrays.fill(fit.shares, 1);
    Arrays.fill(starts, scores.start(first));
    for (int lane = 0; lane < signals; lane++) {
      double energy = scores.energy(first + lane);
      double divisor = op.conditioning().divisorFor(energy);

      starts[lane] = scores.start(first + lane);
      scales[lane] = 1 / divisor;
      fit.norms[lane] = (float) Math.sqrt(energy);
      fit.thresholds[lane] = Stopping.threshold(op, energy, divisor);
      fit.enough[lane] = Stopping.share(op, energy, divisor);
    }
  }

  /** Hands the fit each candidate's first correlation, and its Gram entries with those before. */
  private void propose(float[] scores, int step) {
    int slot = step * lanes;
    int row = fit.rowOfFactor(step);
    for (int earlier = 0; earlier < slot; earlier += lanes) {
      readGram(earlier, slot, row + earlier);
    }
    for (int lane = 0; lane < lanes; lane++) {
      fit.z[slot + lane] = scores[starts[lane] + chosen[slot + lane]];
    }
  }

  private void readGram(int earlier, int slot, int to) {
    float[] entries = gram.data();
    float[] factor = fit.factor;
    for (int lane = 0; lane < lanes; lane++) {
      int atom = chosen[slot + lane];
      int other = chosen[earlier + lane];
      factor[to + lane] = entries[gram.start(other) + atom];
      if (atom == other) {
        // A chosen atom wins again only when nothing but rounding is left.
        fit.thresholds[lane] = Stopping.STOPPED;
      }
    }
  }

  private void finish(Scores scores, int first, int signals, int steps, Codes codes) {
    for (int lane = 0; lane < signals; lane++) {
      int window = scores.window(first + lane);
      double scale = scales[lane];
      double energy = scores.energy(first + lane) * scale * scale;
      float share = fit.shares[lane];
      codes.residuals[window] = (float) ((share > 0 ? share : 0) * energy);
      int slot = window * op.sparsity();
      for (int from = lane; from < steps * lanes; from += lanes) {
        float weight = fit.x[from];
        codes.atoms[slot] = chosen[from];
        codes.weights[slot++] = weight == 0 ? 0 : (float) (weight * scale);
      }
    }
  }
}
