package dev.ventral.internal.cpu.general;

import dev.ventral.engine.Array;
import dev.ventral.engine.op.Binary;
import dev.ventral.engine.op.Reduce;
import dev.ventral.engine.op.Reduction;
import dev.ventral.internal.cpu.core.CpuResources;
import dev.ventral.internal.cpu.core.Rows;
import java.util.Arrays;

/** Operations that sum or compare along an axis. */
final class Reductions {
  /** The columns that one task reduces over all rows. */
  private static final int STRIP = 512;

  /** Rows summed in float32 before their sums move to float64. */
  private static final int STRETCH = 64;

  private final CpuResources cpu;

  Reductions(CpuResources cpu) {
    this.cpu = cpu;
  }

  void reduce(Reduce op, Array input, Array output) {
    int columns = input.shape().columns();
    float[] out = output.data();
    if (op.axis() == Reduce.Axis.ROWS) {
      cpu.workers()
          .forRanges(columns, STRIP, (from, to) -> down(op.reduction(), input, from, to, out));
      return;
    }
    cpu.workers()
        .forRows(
            out.length,
            columns,
            (from, to) -> {
              for (int row = from; row < to; row++) {
                out[row] = along(op.reduction(), input.data(), row * columns, columns);
              }
            });
  }

  void normalize(Array input, Array output) {
    int columns = input.shape().columns();
    cpu.workers()
        .forRows(
            input.shape().rows(),
            columns,
            (from, to) -> {
              for (int row = from; row < to; row++) {
                normalize(input.data(), row * columns, columns, output.data());
              }
            });
  }

  private void normalize(float[] x, int at, int length, float[] out) {
    double norm = Math.sqrt(cpu.arithmetic().squares(x, at, length));
    float scale = (float) (1 / norm);
    Arrays.fill(out, at, at + length, 0);
    if (scale >= Float.MIN_NORMAL && Float.isFinite(scale)) {
      cpu.arithmetic().addScaled(scale, x, at, out, at, length);
    } else if (norm != 0) {
      for (int i = at; i < at + length; i++) {
        out[i] = (float) (x[i] / norm);
      }
    }
  }

  private float along(Reduction reduction, float[] x, int at, int length) {
    if (reduction == Reduction.SUM) {
      return (float) cpu.arithmetic().sum(x, at, length);
    }
    float extreme = extremeOfNone(reduction);
    for (int i = at; i < at + length; i++) {
      extreme = reduction == Reduction.MAX ? Math.max(extreme, x[i]) : Math.min(extreme, x[i]);
    }
    return extreme;
  }

  private void down(Reduction reduction, Array input, int from, int to, float[] out) {
    int width = to - from;
    int height = input.shape().rows();
    Rows rows = Rows.of(input).from(0, from);
    float[] x = input.data();
    if (reduction == Reduction.SUM) {
      sumDown(rows, height, width, out, from);
      return;
    }
    float[] extremes = new float[width];
    float[] line = new float[width];
    Arrays.fill(extremes, extremeOfNone(reduction));
    for (int row = 0; row < height; row++) {
      System.arraycopy(x, rows.start(row), line, 0, width);
      ElementFunctions.combine(
          reduction == Reduction.MAX ? Binary.MAX : Binary.MIN, extremes, line, extremes, 0, width);
    }
    System.arraycopy(extremes, 0, out, from, width);
  }

  private void sumDown(Rows rows, int height, int width, float[] out, int at) {
    double[] sums = new double[width];
    float[] partial = new float[width];
    for (int row = 0; row < height; row++) {
      cpu.arithmetic().addScaled(1, rows.data(), rows.start(row), partial, 0, width);
      if ((row + 1) % STRETCH == 0 || row + 1 == height) {
        for (int column = 0; column < width; column++) {
          sums[column] += partial[column];
        }
        Arrays.fill(partial, 0);
      }
    }
    for (int column = 0; column < width; column++) {
      out[at + column] = (float) sums[column];
    }
  }

  private static float extremeOfNone(Reduction reduction) {
    return reduction == Reduction.MAX ? Float.NEGATIVE_INFINITY : Float.POSITIVE_INFINITY;
  }
}
