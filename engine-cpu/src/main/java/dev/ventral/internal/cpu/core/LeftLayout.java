package dev.ventral.internal.cpu.core;

import static dev.ventral.internal.cpu.core.Arithmetic.TILE_ROWS;

/** How an {@link Arithmetic} wants the left factor {@code [rows, depth]} of a product to lie. */
public enum LeftLayout {
  /** As it is, with any stride. */
  ROWS {
    @Override
    int stride(int depth, int panelWidth) {
      // An odd number of cache lines keeps the rows from falling in the same cache sets.
      return Sizes.roundUp(depth, 16) | 16;
    }

    @Override
    int height(int rows, int depth, int panelWidth) {
      return Sizes.roundUp(rows, TILE_ROWS);
    }

    @Override
    void fill(Rows matrix, boolean transposed, int rows, int depth, Rows target) {
      matrix.copyBlock(transposed, 0, 0, rows, depth, target);
    }
  },

  /**
   * In blocks of a tile's rows and at most {@link #BLOCK_DEPTH} columns, from left to right and
   * then down. With a fixed stride, one index serves all the rows of a block.
   */
  BLOCKS {
    @Override
    int stride(int depth, int panelWidth) {
      return BLOCK_STRIDE;
    }

    @Override
    int height(int rows, int depth, int panelWidth) {
      return Sizes.roundUp(rows, TILE_ROWS) * Sizes.pieces(depth, Sizes.even(depth, BLOCK_DEPTH));
    }

    @Override
    void fill(Rows matrix, boolean transposed, int rows, int depth, Rows target) {
      int step = Sizes.even(depth, BLOCK_DEPTH);
      int block = 0;
      for (int top = 0; top < rows; top += TILE_ROWS) {
        int height = Math.min(TILE_ROWS, rows - top);
        for (int first = 0; first < depth; first += step) {
          matrix.copyBlock(
              transposed,
              top,
              first,
              height,
              Math.min(step, depth - first),
              target.from(block++ * TILE_ROWS, 0));
        }
      }
    }
  },

  /** Transposed into panels, so that one index serves both factors. */
  PANELS {
    @Override
    int stride(int depth, int panelWidth) {
      return panelWidth;
    }

    @Override
    int height(int rows, int depth, int panelWidth) {
      return Sizes.pieces(rows, panelWidth) * depth;
    }

    @Override
    void fill(Rows matrix, boolean transposed, int rows, int depth, Rows target) {
      int width = target.stride();
      for (int first = 0; first < rows; first += width) {
        int used = Math.min(width, rows - first);
        matrix.copyBlock(!transposed, 0, first, depth, used, target.from(first / width * depth, 0));
      }
    }
  };

  /** The rows of a wide panel that stay in the first-level cache. */
  static final int BLOCK_DEPTH = 96;

  static final int BLOCK_STRIDE = BLOCK_DEPTH + 16;

  /** Returns a stride with which a matrix of this depth can be used in place, if any allows it. */
  public int suitableStride(int depth) {
    return this == BLOCKS && depth <= BLOCK_DEPTH ? BLOCK_STRIDE : ROWS.stride(depth, 0);
  }

  /** Returns whether a matrix already lies in this way. */
  boolean holds(Rows matrix, int depth) {
    return this == ROWS
        || (this == BLOCKS && depth <= BLOCK_DEPTH && matrix.stride() == BLOCK_STRIDE);
  }

  /** Returns the stride of the rows that hold a factor. */
  abstract int stride(int depth, int panelWidth);

  /** Returns how many such rows hold it. */
  abstract int height(int rows, int depth, int panelWidth);

  /** Lays out a matrix, or one that is stored as its transpose. */
  abstract void fill(Rows matrix, boolean transposed, int rows, int depth, Rows target);
}
