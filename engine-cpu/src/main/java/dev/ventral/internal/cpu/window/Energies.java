package dev.ventral.internal.cpu.window;

import dev.ventral.engine.HostArray;
import dev.ventral.engine.SparseArray;
import dev.ventral.internal.cpu.core.Arithmetic;
import java.util.Arrays;

/** The squared norms of all the windows of a map, from box sums in float64. */
final class Energies {
  private final double[] squares;
  private final double[] centred;

  /** Sums the windows of a map, whose positions may be stored sparsely. */
  Energies(Arithmetic arithmetic, HostArray map, Grid grid, boolean centre) {
    squares = boxSums(grid, map, arithmetic::squares);
    if (centre) {
      centred = boxSums(grid, map, arithmetic::sum);
      double share = 1.0 / grid.length();
      for (int window = 0; window < centred.length; window++) {
        centred[window] = squares[window] - centred[window] * centred[window] * share;
      }
    } else {
      centred = squares;
    }
  }

  private interface Total {
    double of(float[] x, int at, int length);
  }

  /** Returns a window's squared norm after centring. A nearly flat window's is only rounding. */
  double of(int window) {
    return centred[window];
  }

  /** Returns the largest squared norm before centring; NaN if any is. */
  double peak() {
    double peak = 0;
    for (double square : squares) {
      peak = square > peak || Double.isNaN(square) ? square : peak;
    }
    return peak;
  }

  private static double[] boxSums(Grid grid, HostArray map, Total total) {
    int side = grid.window().side();
    int pad = grid.window().padBefore();
    double[][] lines = new double[grid.height()][];
    for (int y = 0; y < lines.length; y++) {
      lines[y] = positionTotals(map, y * grid.width(), grid.width(), total);
    }
    double[] sums = new double[grid.count()];
    double[] columns = new double[grid.width()];
    double[] padded = new double[pad + grid.width() + grid.window().padAfter()];
    for (int row = 0; row < grid.down(); row++) {
      int top = grid.origin(row);
      Arrays.fill(columns, 0);
      for (int y = Math.max(top, 0); y < Math.min(top + side, lines.length); y++) {
        add(lines[y], columns);
      }
      System.arraycopy(columns, 0, padded, pad, columns.length);
      for (int x = 0; x < side; x++) {
        addEvery(padded, x, grid.window().stride(), sums, row * grid.across(), grid.across());
      }
    }
    return sums;
  }

  private static double[] positionTotals(HostArray map, int first, int count, Total total) {
    double[] totals = new double[count];
    int channels = map.shape().columns();
    for (int x = 0; x < count; x++) {
      if (map instanceof SparseArray sparse) {
        int start = sparse.starts()[first + x];
        totals[x] = total.of(sparse.values(), start, sparse.starts()[first + x + 1] - start);
      } else {
        totals[x] = total.of(map.dense().data(), (first + x) * channels, channels);
      }
    }
    return totals;
  }

  private static void add(double[] line, double[] sums) {
    for (int x = 0; x < sums.length; x++) {
      sums[x] += line[x];
    }
  }

  private static void addEvery(
      double[] line, int first, int step, double[] sums, int at, int count) {
    for (int i = 0; i < count; i++) {
      sums[at + i] += line[first + i * step];
    }
  }
}
