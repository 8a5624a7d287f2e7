package dev.ventral.internal.cpu.core;

import static dev.ventral.internal.cpu.core.Simd.INDEX;
import static dev.ventral.internal.cpu.core.Simd.PANEL;
import static dev.ventral.internal.cpu.core.Simd.WIDE;

/**
 * The micro-kernel of every product: a few rows times one panel, with all the sums in registers.
 * Sum {@code cRV} is vector V of row R. See {@link Simd} for the form of its loop.
 *
 * <p>An unrolled tile gives the same bits in fewer instructions, which counts on older processors
 * and wherever two threads share a core. A turn starts by loading its first and last vectors of the
 * panel, so that two bounds checks serve all those between. A check that C2 cannot drop then parts
 * each step from the next. Without it C2 would do all the loads first, and run out of registers.
 */
abstract class VectorTile {
  static final int ROWS = WIDE ? Arithmetic.TILE_ROWS : 3;
  static final LeftLayout LAYOUT = LeftLayout.slicesOf(WIDE ? 96 : 256);
  static final int STRIDE = LAYOUT.sliceStride();
  static final float[] ZEROS = new float[PANEL];

  /** The columns of the left factor in one turn of an unrolled tile, which takes whole turns. */
  static final int STEPS = 4;

  static VectorTile rolled() {
    return WIDE ? new WideTile() : new NarrowTile();
  }

  static VectorTile unrolled() {
    return WIDE ? new UnrolledWideTile() : new UnrolledNarrowTile();
  }

  /** Does {@link Arithmetic#multiply} tile by tile. */
  final void cover(Rows left, int rows, int depth, Rows panel, int ahead, Rows out, boolean add) {
    checkLengths(left.data(), panel.data(), out.data());
    float[] old = add ? out.data() : ZEROS;
    int kept = add ? INDEX : 0;
    int share = ahead == 0 ? 0 : Prefetch.share(depth * PANEL, Sizes.pieces(rows, ROWS));
    for (int row = 0, next = panel.at() + ahead; row < rows; row += ROWS, next += share) {
      Prefetch.run(panel.data(), next, share);
      // The extra rows are too few for a last narrow tile, which moves up to end with the rows.
      int top = WIDE ? row : Math.min(row, Math.max(0, rows - ROWS));
      multiply(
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

  /**
   * Sets {@code c} to {@code a b} plus {@code old}, whose indices are those of {@code c} masked by
   * {@code kept}. The caller gives {@code c} and {@link Simd#INDEX} to add to it, or {@link #ZEROS}
   * and 0. With a branch here, C2 would compile a tile again when it was first taken.
   *
   * <p>Java passes six arguments in registers. Were one of those first needed after the loop, C2
   * would park {@code a} in a vector register, and fetch it back at every step.
   *
   * @param done the first rows, which another tile has computed. Wide tiles never overlap
   */
  abstract void multiply(
      float[] a,
      int aAt,
      int depth,
      float[] b,
      int bAt,
      float[] c,
      int cAt,
      int cStride,
      int done,
      float[] old,
      int kept);

  /** Refuses arrays whose indices the masks would change. */
  private static void checkLengths(float[] a, float[] b, float[] c) {
    if (a.length > INDEX / 2 || b.length > INDEX || c.length > INDEX) {
      throw new IllegalArgumentException(
          "the factors of a product take more than 4 GiB; use fewer or shorter atoms");
    }
  }
}
