package dev.ventral.internal.cpu.core;

import dev.ventral.engine.Array;
import dev.ventral.engine.op.MatMul;
import java.util.Arrays;

/** The product of two matrices, computed in square blocks by all the workers. */
public final class Product {
  /** Each block packs its own factors, so blocks are as large as the number of threads allows. */
  private static final int[] BLOCK_LIMITS = {1056, 528, 352, 264};

  private static final int TASKS_PER_HELPER = 4;

  /** The rows of the left factor that stay in the second-level cache while the panels pass. */
  private static final int BAND = 192;

  /** A whole number of tiles of either height. */
  private static final int BAND_UNIT = 12;

  /** The rows of a factor or result that are visited side by side, which prefetching can follow. */
  private static final int FEW_ROWS = 4;

  private final CpuResources cpu;
  private final MatMul op;
  private final Rows left;
  private final Rows right;
  private final int rows;
  private final int columns;
  private final int depth;
  private final int width;
  private final boolean symmetric;

  public Product(CpuResources cpu, MatMul op, Array left, Array right) {
    this.cpu = cpu;
    this.op = op;
    this.left = Rows.of(left);
    this.right = Rows.of(right);
    rows = op.transposeLeft() ? left.shape().columns() : left.shape().rows();
    depth = op.transposeLeft() ? left.shape().rows() : left.shape().columns();
    columns = op.transposeRight() ? right.shape().rows() : right.shape().columns();
    width = cpu.arithmetic().panelWidth();
    symmetric = this.left.equals(this.right) && op.transposeLeft() != op.transposeRight();
  }

  /** Writes the product over whatever {@code out} holds. */
  public void into(Rows out) {
    if (depth == 0) {
      Arrays.fill(out.data(), out.start(0), out.start(rows), 0);
      return;
    }
    int side = blockSide();
    int across = Sizes.pieces(columns, side);
    cpu.workers()
        .forEach(
            blocks(side),
            task -> {
              int top = task / across * side;
              int first = task % across * side;
              if (!symmetric || first >= top) {
                new Block(top, first, side).compute(out);
              }
            });
  }

  private int blockSide() {
    // Our tiles round alike in any block. OpenBLAS may not, so its blocks ignore the threads.
    long helpers = cpu.arithmetic().lanes() > 1 ? cpu.workers().threads() - 1 : Integer.MAX_VALUE;
    long wanted = helpers * TASKS_PER_HELPER * (symmetric ? 2 : 1);
    int side = 0;
    for (int limit : BLOCK_LIMITS) {
      side = Sizes.roundUp(Sizes.even(Math.max(rows, columns), limit), width);
      if (blocks(side) >= wanted) {
        break;
      }
    }
    return side;
  }

  private int blocks(int side) {
    return Sizes.pieces(rows, side) * Sizes.pieces(columns, side);
  }

  /** One task, which goes through its rows in bands. */
  private final class Block {
    private final int top;
    private final int first;
    private final int height;
    private final int breadth;
    private final int band;
    private final int panels;
    private final int step = cpu.arithmetic().leftLayout().step(depth);
    private final Rows packed;

    /** By band, panel and row, which is the order in which the tiles visit them. */
    private final Rows sums;

    Block(int top, int first, int side) {
      this.top = top;
      this.first = first;
      height = Math.min(side, rows - top);
      breadth = Math.min(side, columns - first);
      band = Sizes.roundUp(Sizes.even(height, BAND), BAND_UNIT);
      panels = Sizes.pieces(breadth, width);
      packed = Rows.scratch(cpu.buffers(), panels * step, width);
      sums = Rows.scratch(cpu.buffers(), panels * Sizes.roundUp(height, band), width);
    }

    void compute(Rows out) {
      for (int done = 0; done < depth; done += step) {
        int length = Math.min(step, depth - done);
        packRight(done, length);
        for (int row = 0; row < height; row += band) {
          multiplyBand(row, done, length);
          if (done + length == depth) {
            storeBand(row, out);
          }
        }
      }
      cpu.buffers().give(packed.data(), sums.data());
    }

    /** Copies part of the right factor into panels, reading along its rows as they are stored. */
    private void packRight(int done, int length) {
      int atOnce = op.transposeRight() ? length : FEW_ROWS;
      for (int row = 0; row < length; row += atOnce) {
        for (int panel = 0; panel < panels; panel++) {
          right.copyBlock(
              op.transposeRight(),
              done + row,
              first + panel * width,
              Math.min(atOnce, length - row),
              columnsOf(panel),
              packed.from(panel * length + row, 0));
        }
      }
    }

    private void multiplyBand(int row, int done, int length) {
      Rows part = op.transposeLeft() ? left.from(done, top + row) : left.from(top + row, done);
      int count = Math.min(band, height - row);
      try (LeftFactors factor = LeftFactors.copyOf(cpu, part, op.transposeLeft(), count, length)) {
        for (int panel = 0; panel < panels; panel++) {
          int needed = rowsNeeded(row, panel);
          int ahead = panel + 1 < panels ? length * width : 0;
          if (needed > 0) {
            factor.multiply(
                0, needed, packed.from(panel * length, 0), ahead, sumsOf(row, panel), done > 0);
          }
        }
      }
    }

    private void storeBand(int row, Rows out) {
      for (int done = 0; done < band; done += FEW_ROWS) {
        for (int panel = 0; panel < panels; panel++) {
          int count = Math.min(FEW_ROWS, rowsNeeded(row, panel) - done);
          Rows target = out.from(top + row + done, first + panel * width);
          sumsOf(row, panel).from(done, 0).copyTo(target, count, columnsOf(panel));
        }
      }
      for (int panel = 0; symmetric && panel < panels; panel++) {
        Rows mirrored = out.from(first + panel * width, top + row);
        sumsOf(row, panel).transposeTo(mirrored, rowsNeeded(row, panel), columnsOf(panel));
      }
    }

    /** Leaves out the rows of a band that lie wholly below the diagonal of a symmetric product. */
    private int rowsNeeded(int row, int panel) {
      int end = symmetric && top == first ? Math.min(height, (panel + 1) * width) : height;
      return Math.max(0, Math.min(band, end - row));
    }

    private int columnsOf(int panel) {
      return Math.min(width, breadth - panel * width);
    }

    private Rows sumsOf(int row, int panel) {
      return sums.from(row * panels + panel * band, 0);
    }
  }
}
