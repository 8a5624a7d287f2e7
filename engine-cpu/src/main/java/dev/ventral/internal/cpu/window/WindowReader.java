package dev.ventral.internal.cpu.window;

import dev.ventral.engine.HostArray;
import dev.ventral.engine.SparseArray;
import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.Window;
import dev.ventral.internal.cpu.core.Arithmetic;
import dev.ventral.internal.cpu.core.Rows;
import java.util.Arrays;

/** Copies single windows out of a map, which may be stored sparsely. Thread-safe. */
final class WindowReader {
  private final Arithmetic arithmetic;
  private final HostArray map;
  private final Grid grid;
  private final Conditioning conditioning;

  WindowReader(Arithmetic arithmetic, HostArray map, Window window, Conditioning conditioning) {
    this.arithmetic = arithmetic;
    this.map = map;
    this.grid = Grid.of(window, map.shape());
    this.conditioning = conditioning;
  }

  Grid grid() {
    return grid;
  }

  /**
   * Writes windows as rows, centred if need be but not divided, and returns their squared norms.
   * Each stage covers all the rows, so that the waits of short rows overlap.
   */
  double[] readUndivided(int[] windows, int from, int count, Rows out) {
    int length = grid.length();
    float[] data = out.data();
    for (int row = 0; row < count; row++) {
      copy(windows[from + row], data, out.start(row));
    }
    double[] sums = new double[count];
    if (conditioning.centred() && length > 0) {
      // Taking off one value first makes a flat window exactly zero, and keeps faint detail.
      for (int row = 0; row < count; row++) {
        arithmetic.shiftAndScale(data, out.start(row), length, -data[out.start(row)], 1);
      }
      for (int row = 0; row < count; row++) {
        sums[row] = arithmetic.sum(data, out.start(row), length);
      }
      for (int row = 0; row < count; row++) {
        arithmetic.shiftAndScale(data, out.start(row), length, (float) (-sums[row] / length), 1);
      }
    }
    for (int row = 0; row < count; row++) {
      sums[row] = arithmetic.squares(data, out.start(row), length);
    }
    return sums;
  }

  /** Does likewise with one window. */
  double readUndivided(int window, Rows out) {
    return readUndivided(new int[] {window}, 0, 1, out)[0];
  }

  /** Writes a conditioned window. */
  void read(int index, float[] out, int at) {
    if (conditioning.equals(Conditioning.NONE)) {
      copy(index, out, at);
    } else {
      double divisor = conditioning.divisorFor(readUndivided(index, new Rows(out, at, 0)));
      arithmetic.shiftAndScale(out, at, grid.length(), 0, (float) (1 / divisor));
    }
  }

  private void copy(int index, float[] out, int at) {
    int side = grid.window().side();
    int channels = grid.channels();
    int top = grid.origin(index / grid.across());
    int left = grid.origin(index % grid.across());
    int firstX = Math.max(left, 0);
    int positions = Math.min(left + side, grid.width()) - firstX;
    int firstY = Math.max(top, 0);
    int endY = Math.min(top + side, grid.height());
    if (positions < side || endY - firstY < side || map instanceof SparseArray) {
      Arrays.fill(out, at, at + grid.length(), 0);
    }
    for (int y = firstY; y < endY; y++) {
      int to = at + ((y - top) * side + firstX - left) * channels;
      copyPositions(map, y * grid.width() + firstX, positions, out, to);
    }
  }

  /**
   * Copies neighbouring positions of a map. Where a sparse map has no entry, nothing is written.
   */
  static void copyPositions(HostArray map, int first, int count, float[] out, int at) {
    int channels = map.shape().columns();
    if (!(map instanceof SparseArray sparse)) {
      System.arraycopy(map.dense().data(), first * channels, out, at, count * channels);
      return;
    }
    int[] starts = sparse.starts();
    int[] columns = sparse.columns();
    float[] values = sparse.values();
    for (int position = 0; position < count; position++) {
      int to = at + position * channels;
      for (int entry = starts[first + position]; entry < starts[first + position + 1]; entry++) {
        out[to + columns[entry]] = values[entry];
      }
    }
  }
}
