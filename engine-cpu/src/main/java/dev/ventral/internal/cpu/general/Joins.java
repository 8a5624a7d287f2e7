package dev.ventral.internal.cpu.general;

import dev.ventral.engine.Array;
import dev.ventral.internal.cpu.core.Arithmetic;
import dev.ventral.internal.cpu.core.CpuResources;
import dev.ventral.internal.cpu.core.Rows;
import java.util.List;

/** Operations that copy several arrays into one. */
final class Joins {
  private static final int CACHE_LINE = 16;

  private final CpuResources cpu;

  Joins(CpuResources cpu) {
    this.cpu = cpu;
  }

  void flatten(List<Array> inputs, Array output) {
    int filled = 0;
    for (Array input : inputs) {
      float[] values = input.data();
      int at = filled;
      cpu.workers()
          .forRows(
              values.length,
              1,
              (from, to) -> copyRun(values, from, output.data(), at + from, to - from));
      filled += values.length;
    }
  }

  void concat(List<Array> inputs, Array output) {
    cpu.workers()
        .forRows(
            output.shape().rows(),
            output.shape().columns(),
            (from, to) -> {
              int column = 0;
              for (Array input : inputs) {
                int width = input.shape().columns();
                Rows target = Rows.of(output).from(from, column);
                cpu.arithmetic().copy(Rows.of(input).from(from, 0), target, to - from, width);
                column += width;
              }
            });
  }

  /** Folds the run into rows, which are copied side by side. */
  private void copyRun(float[] source, int from, float[] target, int to, int length) {
    int rows = Arithmetic.COPIED_ROWS;
    int width = length / rows / CACHE_LINE * CACHE_LINE;
    cpu.arithmetic().copy(new Rows(source, from, width), new Rows(target, to, width), rows, width);
    int done = rows * width;
    System.arraycopy(source, from + done, target, to + done, length - done);
  }
}
