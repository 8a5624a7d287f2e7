package dev.ventral.internal.cpu.window;

import dev.ventral.engine.SparseArray;
import dev.ventral.engine.op.Correlate;
import dev.ventral.internal.cpu.core.Arithmetic;
import dev.ventral.internal.cpu.core.CpuResources;
import dev.ventral.internal.cpu.core.Panels;
import dev.ventral.internal.cpu.core.Prefetch;
import dev.ventral.internal.cpu.core.Rows;
import dev.ventral.internal.cpu.core.Sizes;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * Adds up the rows of the filter panels that a window's stored entries name.
 *
 * <p>The entries of a block of windows are first sorted into slices of the window's length. The
 * rows of one panel for one slice then stay in cache while every window of the block uses them.
 */
final class SparseRoute {
  private static final int BLOCK = 320;

  /** The entries of one window and slice that pay for loading and storing its sums. */
  private static final int RUN = 16;

  private static final int LEAST_SLICE_BITS = 6;

  private final CpuResources cpu;
  private final Panels panels;
  private final SparseArray map;
  private final Grid grid;
  private final int sliceBits;
  private final int slices;

  /** Takes the entries of one position, which starts at {@code offset} in the window. */
  private interface Visitor {
    void visit(int row, int offset, int from, int to);
  }

  SparseRoute(CpuResources cpu, Correlate op, Panels panels, SparseArray map) {
    this.cpu = cpu;
    this.panels = panels;
    this.map = map;
    grid = Grid.of(op.window(), map.shape());
    long span = Math.min(RUN * map.shape().size() / (map.entries() + 1L), 1 << 29);
    sliceBits = Math.max(LEAST_SLICE_BITS, Long.SIZE - Long.numberOfLeadingZeros(span));
    slices = Sizes.pieces(grid.length(), 1 << sliceBits);
  }

  void run(int[] windows, Consumer<Scores> consumer) {
    cpu.workers()
        .forRanges(
            windows.length,
            Sizes.even(windows.length, BLOCK),
            (from, to) -> new Block(Arrays.copyOfRange(windows, from, to)).correlate(consumer));
  }

  private final class Block {
    private final int[] windows;
    private final int rows;

    /** Where the entries of each slice and row start; slices are outermost. */
    private final int[] starts;

    private final int[] offsets;
    private final float[] weights;
    private final double[] energies;

    Block(int[] windows) {
      this.windows = windows;
      rows = windows.length;
      starts = new int[slices * rows + 1];
      energies = new double[rows];
      forEachPosition(this::count);
      for (int run = 1; run < starts.length; run++) {
        starts[run] += starts[run - 1];
      }
      offsets = new int[starts[slices * rows]];
      weights = new float[offsets.length];
      forEachPosition(this::place);
    }

    void correlate(Consumer<Scores> consumer) {
      Rows products = Rows.scratch(cpu.buffers(), rows, panels.columns());
      Arrays.fill(products.data(), products.at(), products.start(rows), 0);
      int width = cpu.arithmetic().panelWidth();
      for (int panel = 0; panel < panels.count(); panel++) {
        for (int slice = 0; slice < slices; slice++) {
          accumulate(panels.panel(panel), slice, products.from(0, panel * width));
        }
      }
      Scores scores = new Scores(products, rows);
      for (int row = 0; row < rows; row++) {
        scores.add(windows[row], row, energies[row]);
      }
      consumer.accept(scores);
      cpu.buffers().give(products.data());
    }

    /** Meanwhile fetches the next slice in order, since its entries would jump about in it. */
    private void accumulate(Rows panel, int slice, Rows out) {
      Arithmetic arithmetic = cpu.arithmetic();
      int depth = Math.min(1 << sliceBits, grid.length());
      boolean worthFetching = offsets.length >= grid.length() && !panels.staysInCache();
      int share = worthFetching ? Prefetch.share(depth * panel.stride(), rows) : 0;
      long next = panel.start((int) Math.min((slice + 1L) * depth, grid.length()));
      for (int row = 0; row < rows; row++, next += share) {
        Prefetch.run(panel.data(), next, share);
        int from = starts[slice * rows + row];
        int to = starts[slice * rows + row + 1];
        if (from < to) {
          arithmetic.accumulate(
              offsets, weights, from, to, panel.data(), panel.at(), out.data(), out.start(row));
        }
      }
    }

    private void count(int row, int offset, int from, int to) {
      int[] columns = map.columns();
      for (int entry = from; entry < to; entry++) {
        starts[((offset + columns[entry]) >> sliceBits) * rows + row]++;
      }
      energies[row] += cpu.arithmetic().squares(map.values(), from, to - from);
    }

    /** Fills each run from its end, which leaves {@code starts} at the runs' starts. */
    private void place(int row, int offset, int from, int to) {
      int[] columns = map.columns();
      float[] values = map.values();
      int width = cpu.arithmetic().panelWidth();
      for (int entry = from; entry < to; entry++) {
        int index = offset + columns[entry];
        int slot = --starts[(index >> sliceBits) * rows + row];
        offsets[slot] = index * width;
        weights[slot] = values[entry];
      }
    }

    private void forEachPosition(Visitor visitor) {
      int side = grid.window().side();
      int[] entries = map.starts();
      for (int row = 0; row < rows; row++) {
        int top = grid.origin(windows[row] / grid.across());
        int left = grid.origin(windows[row] % grid.across());
        for (int y = Math.max(top, 0); y < Math.min(top + side, grid.height()); y++) {
          for (int x = Math.max(left, 0); x < Math.min(left + side, grid.width()); x++) {
            int position = y * grid.width() + x;
            int offset = ((y - top) * side + x - left) * grid.channels();
            visitor.visit(row, offset, entries[position], entries[position + 1]);
          }
        }
      }
    }
  }
}
