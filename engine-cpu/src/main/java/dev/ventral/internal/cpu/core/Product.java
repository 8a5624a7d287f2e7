package dev.ventral.internal.cpu.core;

import dev.ventral.engine.Array;
import dev.ventral.engine.op.MatMul;
import java.util.Arrays;

/** The product of two matrices, computed in square blocks by all the workers. */
public final class Product {
  private static final int BLOCK = 400;

  /** The rows of the right factor that are read side by side, which prefetching can follow. */
  private static final int FEW_ROWS = 8;

  private final CpuResources cpu;
  private final MatMul op;
  private final Rows left;
  private final Rows right;
  private final int rows;
  private final int columns;
  private final int depth;
  private final int width;
  private final int block;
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
    block = Sizes.roundUp(Sizes.even(Math.max(rows, columns), BLOCK), width);
    symmetric = this.left.equals(this.right) && op.transposeLeft() != op.transposeRight();
  }

  /** Writes the product over whatever {@code out} holds. */
  public void into(Rows out) {
    if (depth == 0) {
      Arrays.fill(out.data(), out.start(0), out.start(rows), 0);
      return;
    }
    int across = Sizes.pieces(columns, block);
    cpu.workers()
        .forEach(
            Sizes.pieces(rows, block) * across,
            task -> {
              int top = task / across * block;
              int first = task % across * block;
              if (!symmetric || first >= top) {
                computeBlock(top, first, out);
              }
            });
  }

  private void computeBlock(int top, int first, Rows out) {
    int height = Math.min(block, rows - top);
    int breadth = Math.min(block, columns - first);
    boolean diagonal = symmetric && top == first;
    Buffers buffers = cpu.buffers();

    int step = cpu.arithmetic().leftLayout().step(depth);
    Rows panels = Rows.scratch(buffers, block / width * step, width);
    Rows sums = Rows.scratch(buffers, block, block);
    for (int done = 0; done < depth; done += step) {
      int length = Math.min(step, depth - done);
      Rows slice = op.transposeLeft() ? left.from(done, top) : left.from(top, done);
      packRight(done, length, first, breadth, panels);
      try (LeftFactors packed =
          LeftFactors.copyOf(cpu, slice, op.transposeLeft(), height, length)) {
        for (int column = 0; column < breadth; column += width) {
          int needed = diagonal ? Math.min(column + width, breadth) : height;
          Rows panel = panels.from(column / width * length, 0);
          packed.multiply(0, needed, panel, 0, sums.from(0, column), done > 0);
        }
      }
    }
    if (diagonal) {
      for (int row = 1; row < height; row++) {
        sums.from(0, row).transposeTo(sums.from(row, 0), row, 1);
      }
    } else if (symmetric) {
      sums.transposeTo(out.from(first, top), height, breadth);
    }
    sums.copyTo(out.from(top, first), height, breadth);
    buffers.give(panels.data(), sums.data());
  }

  /** Copies a block of the right factor into panels, reading along its rows as they are stored. */
  private void packRight(int top, int length, int first, int breadth, Rows panels) {
    int step = op.transposeRight() ? length : FEW_ROWS;
    for (int row = 0; row < length; row += step) {
      for (int column = 0; column < breadth; column += width) {
        right.copyBlock(
            op.transposeRight(),
            top + row,
            first + column,
            Math.min(step, length - row),
            Math.min(width, breadth - column),
            panels.from(column / width * length + row, 0));
      }
    }
  }
}
