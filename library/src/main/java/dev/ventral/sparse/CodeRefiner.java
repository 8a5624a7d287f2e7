package dev.ventral.sparse;

import dev.ventral.engine.Array;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Shape;
import dev.ventral.engine.SparseArray;
import dev.ventral.internal.job.Tasks;
import dev.ventral.internal.sparse.Float64Atoms;
import dev.ventral.internal.sparse.Float64Fit;
import dev.ventral.job.Job;
import java.util.Arrays;
import java.util.Locale;

/**
 * Checks an engine's codes in float64, and goes on with the pursuits that stopped too soon.
 *
 * <p>Float32 cannot judge a residual that is small beside its signal, nor tell nearly parallel
 * atoms apart. A fine bound brings the first, and a large offset in the data brings both. An engine
 * stops there, and the atoms that it has taken are those that a float64 pursuit starts with.
 */
final class CodeRefiner {
  /** The least share of a signal's norm at which engines judge a residual well. */
  static final double FINEST_ON_ENGINE = 1e-2;

  /** A residual below this share of its signal's norm is the rounding of float32 values. */
  private static final double ROUNDING = 0x1p-22;

  private static final int VALUES_PER_TASK = 1 << 17;

  private final Float64Atoms atoms;
  private final StoppingRule rule;
  private final int sparsity;

  CodeRefiner(Float64Atoms atoms, Shape dictionary, StoppingRule rule) {
    this.atoms = atoms;
    this.rule = rule;
    this.sparsity = rule.sparsity().orElse(Math.min(dictionary.rows(), dictionary.columns()));
  }

  /**
   * Returns the finished codes of a chunk's signals.
   *
   * @throws IllegalArgumentException if only rounding keeps a code from its bound
   */
  SparseArray refine(Chunk chunk, Array signals, SparseArray codes, Job job) {
    int rows = signals.shape().rows();
    if (!rule.boundsResidual() && codes.entries() == (long) rows * sparsity) {
      return codes;
    }
    int step = Math.max(1, VALUES_PER_TASK / signals.shape().columns());
    if (rows <= step) {
      return new Block(chunk, signals, codes, 0, rows).refine();
    }
    return HostArray.stack(
            Tasks.map(
                job,
                (rows - 1) / step + 1,
                task ->
                    new Block(chunk, signals, codes, task * step, Math.min(rows, (task + 1) * step))
                        .refine()))
        .sparse();
  }

  /** The work on some neighbouring rows of a chunk. */
  private final class Block {
    private final Chunk chunk;
    private final Array signals;
    private final SparseArray codes;
    private final int first;
    private final int[] starts;
    private final double[] scratch;
    private int[] columns;
    private float[] weights;
    private int entries;

    Block(Chunk chunk, Array signals, SparseArray codes, int first, int end) {
      this.chunk = chunk;
      this.signals = signals;
      this.codes = codes;
      this.first = first;
      this.starts = new int[end - first + 1];
      this.scratch = new double[signals.shape().columns()];
      this.columns = new int[codes.starts()[end] - codes.starts()[first]];
      this.weights = new float[columns.length];
    }

    SparseArray refine() {
      for (int done = 1; done < starts.length; done++) {
        refine(first + done - 1);
        starts[done] = entries;
      }
      return SparseArray.of(
          Shape.of(starts.length - 1, codes.shape().columns()), starts, columns, weights);
    }

    private void refine(int row) {
      int from = codes.starts()[row];
      int to = codes.starts()[row + 1];
      boolean full = to - from == sparsity;
      if (rule.boundsResidual() || !full) {
        double norm = Float64Fit.norm(signal(row));
        double bound =
            rule.boundsResidual()
                ? Math.max(rule.maxError(), rule.tolerance() * norm)
                : ROUNDING * norm;
        if (norm <= bound) {
          return;
        }
        double residual = residualNorm(row, codes.columns(), codes.values(), from, to);
        // A full code can only be refitted, which is of no use while its residual is large.
        if (residual > bound && (!full || residual <= FINEST_ON_ENGINE * norm)) {
          pursue(row, norm, bound);
          return;
        }
      }
      append(codes.columns(), codes.values(), from, to);
    }

    private void pursue(int row, double norm, double bound) {
      Float64Fit fit = new Float64Fit(atoms, signal(row).clone());
      for (int entry = codes.starts()[row]; entry < codes.starts()[row + 1]; entry++) {
        fit.add(codes.columns()[entry], 0);
      }
      // Less than any one direction's part in a residual that is still worth coding.
      double leastGain = Math.min(bound, ROUNDING * norm) / (4 * Math.sqrt(scratch.length));
      boolean growing = true;
      while (growing && (fit.residualNorm() > bound || roundedResidualNorm(row, fit) > bound)) {
        growing = fit.size() < sparsity && fit.addStrongest(leastGain);
      }
      if (!growing
          && rule.boundsResidual()
          && fit.residualNorm() <= Math.max(bound / 2, ROUNDING * norm)) {
        throw unreachable(row, roundedResidualNorm(row, fit), norm);
      }
      append(fit.atoms(), fit.weights(), 0, fit.size());
    }

    private IllegalArgumentException unreachable(int row, double residual, double norm) {
      return new IllegalArgumentException(
          String.format(
              Locale.ROOT,
              "float32 cannot hold a code that close to the signal in row %d (counting from 0): rounding leaves an error of %.1e, or %.1e of its norm; choose a %s several times as large as that",
              chunk.from() + row,
              residual,
              residual / norm,
              rule.maxError() > rule.tolerance() * norm ? "max error" : "tolerance"));
    }

    /** With no bound to keep, the rounding of the coefficients is no reason for another atom. */
    private double roundedResidualNorm(int row, Float64Fit fit) {
      return rule.boundsResidual()
          ? residualNorm(row, fit.atoms(), fit.weights(), 0, fit.size())
          : 0;
    }

    private double residualNorm(int row, int[] code, float[] values, int from, int to) {
      double[] residual = signal(row);
      for (int entry = from; entry < to; entry++) {
        atoms.subtract(values[entry], code[entry], residual);
      }
      return Float64Fit.norm(residual);
    }

    /** Returns a signal in an array that the next call reuses. */
    private double[] signal(int row) {
      float[] data = signals.data();
      for (int i = 0, at = row * scratch.length; i < scratch.length; i++) {
        scratch[i] = data[at + i];
      }
      return scratch;
    }

    private void append(int[] code, float[] values, int from, int to) {
      int end = entries + to - from;
      if (end > columns.length) {
        columns = Arrays.copyOf(columns, end + end / 2);
        weights = Arrays.copyOf(weights, columns.length);
      }
      System.arraycopy(code, from, columns, entries, to - from);
      System.arraycopy(values, from, weights, entries, to - from);
      entries = end;
    }
  }
}
