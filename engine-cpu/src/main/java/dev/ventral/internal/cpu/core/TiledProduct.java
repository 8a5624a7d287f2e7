package dev.ventral.internal.cpu.core;

import static dev.ventral.internal.cpu.core.Simd.PANEL;
import static dev.ventral.internal.cpu.core.Simd.WIDE;
import static dev.ventral.internal.cpu.core.VectorTile.ROWS;

import java.util.concurrent.atomic.AtomicLong;

/** Covers the product of a slice and a panel with tiles, of whichever form is quicker. */
final class TiledProduct {
  /**
   * About a second's multiply-adds. Compiling the unrolled tile holds work up for a fifth of that,
   * which a shorter job would not win back.
   */
  static final long WORK_BEFORE_UNROLLING = 1L << 35;

  private final VectorTile rolled = VectorTile.rolled();
  private final VectorTile unrolled = VectorTile.unrolled();
  private final AtomicLong workBeforeUnrolling;

  TiledProduct(long workBeforeUnrolling) {
    this.workBeforeUnrolling = new AtomicLong(workBeforeUnrolling);
  }

  /** See {@link Arithmetic#multiply}. */
  void multiply(Rows left, int rows, int depth, Rows panel, int ahead, Rows out, boolean add) {
    VectorTile.checkLengths(left.data(), panel.data(), out.data());
    VectorTile tile = tileFor(rows, depth);
    float[] old = add ? out.data() : VectorTile.ZEROS;
    int kept = add ? Simd.INDEX : 0;
    int share = ahead == 0 ? 0 : Prefetch.share(depth * PANEL, Sizes.pieces(rows, ROWS));
    for (int row = 0, next = panel.at() + ahead; row < rows; row += ROWS, next += share) {
      Prefetch.run(panel.data(), next, share);
      // The extra rows are too few for a last narrow tile, which moves up to end with the rows.
      int top = WIDE ? row : Math.min(row, Math.max(0, rows - ROWS));
      tile.multiply(
          left.data(),
          left.start(top),
          depth,
          panel.data(),
          panel.at(),
          out.data(),
          out.start(top),
          out.stride(),
          row - top,
          old,
          kept);
    }
  }

  private VectorTile tileFor(int rows, int depth) {
    if (depth % VectorTile.STEPS != 0) {
      return rolled;
    }
    if (workBeforeUnrolling.get() > 0) {
      workBeforeUnrolling.addAndGet(-(long) rows * depth * PANEL);
      return rolled;
    }
    return unrolled;
  }
}
