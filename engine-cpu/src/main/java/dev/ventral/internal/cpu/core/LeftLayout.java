package dev.ventral.internal.cpu.core;

import static dev.ventral.internal.cpu.core.Prefetch.LINE;

/**
 * How an {@link Arithmetic} wants the left factor of a product to lie: in slices of its columns.
 * With a fixed stride, one index serves all the rows of a tile.
 *
 * @param sliceDepth the most columns in a slice, whose rows of a panel stay in the first-level
 *     cache
 * @param sliceStride the stride of every slice, or 0 if any will do
 */
public record LeftLayout(int sliceDepth, int sliceStride) {
  /** The columns of a left factor that stay in the second-level cache while the panels pass. */
  private static final int CACHED_DEPTH = 384;

  /** Takes rows as they lie. */
  static final LeftLayout ANY = new LeftLayout(CACHED_DEPTH, 0);

  static LeftLayout slicesOf(int depth) {
    return new LeftLayout(depth, spaced(depth));
  }

  /** Returns a stride with which a matrix of this depth can be used in place, if any allows it. */
  public int suitableStride(int depth) {
    return sliceStride > 0 && depth <= sliceDepth ? sliceStride : spaced(depth);
  }

  /** Returns how many columns of a long left factor to lay out at once: whole cache lines. */
  int step(int depth) {
    return Sizes.roundUp(Sizes.even(depth, CACHED_DEPTH / sliceDepth * sliceDepth), LINE);
  }

  /** Returns whether a matrix already lies in this way. */
  boolean holds(Rows matrix, int depth) {
    return depth <= sliceDepth && (sliceStride == 0 || matrix.stride() == sliceStride);
  }

  /** An odd number of cache lines keeps the rows from falling in the same cache sets. */
  private static int spaced(int depth) {
    return Sizes.roundUp(depth, LINE) | LINE;
  }
}
