package dev.ventral.internal.cpu.window;

import dev.ventral.engine.Shape;
import dev.ventral.engine.SparseArray;
import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.GatherAt;
import dev.ventral.internal.cpu.core.CpuResources;
import java.util.function.IntUnaryOperator;

/** Copies windows of a sparse map into sparse rows, which may be divided but not centred. */
final class SparseWindows {
  private final CpuResources cpu;
  private final Conditioning conditioning;
  private final SparseArray map;
  private final Grid grid;

  /** Takes the entries of one position, whose channels start at {@code offset} in the window. */
  private interface Visitor {
    void visit(int offset, int from, int to);
  }

  SparseWindows(CpuResources cpu, GatherAt op, SparseArray map) {
    this.cpu = cpu;
    this.conditioning = op.conditioning();
    this.map = map;
    this.grid = Grid.of(op.window(), map.shape());
  }

  /** Reads one window into each row; a negative window leaves the row empty. */
  SparseArray read(Shape shape, IntUnaryOperator windowOfRow) {
    int[] starts = new int[shape.rows() + 1];
    for (int row = 0; row < shape.rows(); row++) {
      int end = row + 1;
      starts[end] = starts[row];
      forEachPosition(
          windowOfRow.applyAsInt(row),
          (offset, from, to) -> starts[end] = Math.addExact(starts[end], to - from));
    }
    int[] columns = new int[starts[shape.rows()]];
    float[] values = new float[columns.length];
    cpu.workers()
        .forRows(
            shape.rows(),
            columns.length / Math.max(1, shape.rows()) + 1,
            (from, to) -> {
              float[] zeros = new float[grid.length()];
              for (int row = from; row < to; row++) {
                copy(windowOfRow.applyAsInt(row), columns, values, starts[row]);
                if (!conditioning.equals(Conditioning.NONE)) {
                  divide(columns, values, starts[row], starts[row + 1], zeros);
                }
              }
            });
    return SparseArray.of(shape, starts, columns, values);
  }

  private void copy(int window, int[] columns, float[] values, int start) {
    int[] end = {start};
    forEachPosition(
        window,
        (offset, from, to) -> {
          System.arraycopy(map.values(), from, values, end[0], to - from);
          for (int entry = from; entry < to; entry++) {
            columns[end[0]++] = offset + map.columns()[entry];
          }
        });
  }

  /** Sums the squares in a dense row, so that a map gives the same bits however it is stored. */
  private void divide(int[] columns, float[] values, int from, int to, float[] zeros) {
    for (int entry = from; entry < to; entry++) {
      zeros[columns[entry]] = values[entry];
    }
    double divisor = conditioning.divisorFor(cpu.arithmetic().squares(zeros, 0, zeros.length));
    for (int entry = from; entry < to; entry++) {
      zeros[columns[entry]] = 0;
    }
    cpu.arithmetic().shiftAndScale(values, from, to - from, 0, (float) (1 / divisor));
  }

  private void forEachPosition(int window, Visitor visitor) {
    if (window < 0) {
      return;
    }
    int side = grid.window().side();
    int top = grid.origin(window / grid.across());
    int left = grid.origin(window % grid.across());
    for (int y = Math.max(top, 0); y < Math.min(top + side, grid.height()); y++) {
      for (int x = Math.max(left, 0); x < Math.min(left + side, grid.width()); x++) {
        int position = y * grid.width() + x;
        int offset = ((y - top) * side + x - left) * grid.channels();
        visitor.visit(offset, map.starts()[position], map.starts()[position + 1]);
      }
    }
  }
}
