package dev.ventral.internal.cpu.coding;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.engine.SparseArray;
import dev.ventral.engine.op.PoolCells;
import dev.ventral.engine.op.PoolPyramid;
import dev.ventral.internal.cpu.core.CpuResources;
import java.util.Arrays;
import java.util.stream.Stream;

/** Signed max pooling of sparse codes. */
final class SignedPooling {
  private SignedPooling() {}

  static SparseArray cells(CpuResources cpu, PoolCells op, SparseArray codes, Shape shape) {
    int down = shape.extent(0);
    int across = shape.extent(1);
    SparseArray[] rows = new SparseArray[down];
    cpu.workers()
        .forRows(
            down,
            codes.entries() / Math.max(1, down),
            (from, to) -> {
              for (int row = from; row < to; row++) {
                rows[row] = rowOfCells(codes, op, row, across);
              }
            });
    return stack(rows, shape);
  }

  static Array pyramid(PoolPyramid op, SparseArray input, Shape shape) {
    SparseArray codes = op.floor() == 0 ? input : scaled(op, input);
    int height = codes.shape().extent(0);
    int width = codes.shape().extent(1);
    Array pooled = Array.zeros(shape);
    int firstCell = 0;
    for (int grid : op.grids()) {
      for (int y = 0; y < height; y++) {
        int firstInRow = firstCell + PoolPyramid.cellOf(y, height, grid) * grid;
        for (int x = 0; x < width; x++) {
          int cell = firstInRow + PoolPyramid.cellOf(x, width, grid);
          pool(codes, y * width + x, 1, pooled.data(), cell * shape.columns());
        }
      }
      firstCell += grid * grid;
    }
    return pooled;
  }

  private static SparseArray scaled(PoolPyramid op, SparseArray codes) {
    int[] starts = codes.starts();
    float[] weights = codes.values().clone();
    for (int position = 0; position < codes.shape().rows(); position++) {
      double squares = 0;
      for (int entry = starts[position]; entry < starts[position + 1]; entry++) {
        squares += (double) weights[entry] * weights[entry];
      }
      float scale = op.scaleFor(squares);
      for (int entry = starts[position]; entry < starts[position + 1]; entry++) {
        weights[entry] *= scale;
      }
    }
    return SparseArray.of(codes.shape(), starts, codes.columns(), weights);
  }

  private static SparseArray rowOfCells(SparseArray codes, PoolCells op, int row, int across) {
    int side = op.side();
    int width = codes.shape().extent(1);
    int channels = 2 * codes.shape().columns();
    int bottom = (row + 1) * side - op.padding();
    int top = Math.max(0, bottom - side);
    int most = codes.starts()[bottom * width] - codes.starts()[top * width];
    int[] starts = new int[across + 1];
    // The scan below writes one slot past the last entry that it keeps.
    int[] columns = new int[most + 1];
    float[] values = new float[most + 1];
    float[] cell = new float[channels];
    int next = 0;
    for (int x = 0; x < across; x++) {
      int right = (x + 1) * side - op.padding();
      int left = Math.max(0, right - side);
      for (int y = top; y < bottom; y++) {
        pool(codes, y * width + left, right - left, cell, 0);
      }
      for (int channel = 0; channel < channels; channel++) {
        columns[next] = channel;
        values[next] = cell[channel];
        next += -Float.floatToRawIntBits(cell[channel]) >>> 31;
      }
      Arrays.fill(cell, 0);
      starts[x + 1] = next;
    }
    return SparseArray.of(Shape.of(across, channels), starts, columns, values);
  }

  /** Pools neighbouring positions into a cell, on bits so that random signs cost no branch. */
  private static void pool(SparseArray codes, int first, int positions, float[] cells, int at) {
    int atoms = codes.shape().columns();
    int[] columns = codes.columns();
    float[] weights = codes.values();
    int end = codes.starts()[first + positions];
    for (int entry = codes.starts()[first]; entry < end; entry++) {
      int bits = Float.floatToRawIntBits(weights[entry]);
      int channel = at + columns[entry] + (atoms & (bits >> 31));
      int largest = Math.max(Float.floatToRawIntBits(cells[channel]), bits & Integer.MAX_VALUE);
      cells[channel] = Float.intBitsToFloat(largest);
    }
  }

  private static SparseArray stack(SparseArray[] parts, Shape shape) {
    int[] starts = new int[shape.rows() + 1];
    int[] columns = new int[Stream.of(parts).mapToInt(SparseArray::entries).sum()];
    float[] values = new float[columns.length];
    int row = 0;
    for (SparseArray part : parts) {
      int at = starts[row];
      System.arraycopy(part.columns(), 0, columns, at, part.entries());
      System.arraycopy(part.values(), 0, values, at, part.entries());
      for (int i = 1; i < part.starts().length; i++) {
        starts[++row] = at + part.starts()[i];
      }
    }
    return SparseArray.of(shape, starts, columns, values);
  }
}
