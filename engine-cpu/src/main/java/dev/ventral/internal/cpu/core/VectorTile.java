package dev.ventral.internal.cpu.core;

import static dev.ventral.internal.cpu.core.Simd.EXACT;
import static dev.ventral.internal.cpu.core.Simd.FLOATS;
import static dev.ventral.internal.cpu.core.Simd.INDEX;
import static dev.ventral.internal.cpu.core.Simd.LANES;
import static dev.ventral.internal.cpu.core.Simd.PANEL;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;

import java.lang.invoke.VarHandle;
import jdk.incubator.vector.FloatVector;

/**
 * The micro-kernels of every product: a few rows times one panel, with all the sums in registers.
 * Sum {@code cRV} is vector V of row R. See {@link Simd} for their form.
 *
 * <p>Each sets {@code c} to {@code a b} plus {@code old}, whose indices are those of {@code c}
 * masked by {@code kept}. The caller gives {@code c} and {@link Simd#INDEX} to add to it, or {@link
 * #ZEROS} and 0. With a branch here, C2 would compile a tile again when it was first taken.
 */
final class VectorTile {
  static final int NARROW_ROWS = 3;
  static final LeftLayout LAYOUT = LeftLayout.slicesOf(Simd.WIDE ? 96 : 256);

  private static final int STRIDE = LAYOUT.sliceStride();

  static final float[] ZEROS = new float[PANEL];

  private VectorTile() {}

  /** Refuses arrays whose indices the masks would change. */
  static void checkLengths(float[] a, float[] b, float[] c) {
    if (a.length > INDEX / 2 || b.length > INDEX || c.length > INDEX) {
      throw new IllegalArgumentException(
          "the factors of a product take more than 4 GiB; use fewer or shorter atoms");
    }
  }

  /** For 32 registers: four rows, and panels of five vectors. */
  static void wide(
      float[] a,
      int aAt,
      int depth,
      float[] b,
      int bAt,
      float[] c,
      int cAt,
      int cStride,
      float[] old,
      int kept) {
    FloatVector zero = FloatVector.zero(FLOATS);
    FloatVector c00 = zero, c01 = zero, c02 = zero, c03 = zero, c04 = zero;
    FloatVector c10 = zero, c11 = zero, c12 = zero, c13 = zero, c14 = zero;
    FloatVector c20 = zero, c21 = zero, c22 = zero, c23 = zero, c24 = zero;
    FloatVector c30 = zero, c31 = zero, c32 = zero, c33 = zero, c34 = zero;
    int end = (aAt + depth) & (INDEX / 2);
    int at = bAt - PANEL;
    int k = aAt & (INDEX / 2);
    do {
      at = (at + PANEL) & INDEX;
      FloatVector b0 = fromArray(FLOATS, b, at);
      FloatVector b1 = fromArray(FLOATS, b, at + LANES);
      FloatVector b2 = fromArray(FLOATS, b, at + 2 * LANES);
      FloatVector b3 = fromArray(FLOATS, b, at + 3 * LANES);
      FloatVector b4 = fromArray(FLOATS, b, at + 4 * LANES);
      FloatVector x0 = broadcast(FLOATS, a[k]);
      c00 = x0.fma(b0, c00);
      c01 = x0.fma(b1, c01);
      c02 = x0.fma(b2, c02);
      c03 = x0.fma(b3, c03);
      c04 = x0.fma(b4, c04);
      FloatVector x1 = broadcast(FLOATS, a[k + STRIDE]);
      c10 = x1.fma(b0, c10);
      c11 = x1.fma(b1, c11);
      c12 = x1.fma(b2, c12);
      c13 = x1.fma(b3, c13);
      c14 = x1.fma(b4, c14);
      FloatVector x2 = broadcast(FLOATS, a[k + 2 * STRIDE]);
      c20 = x2.fma(b0, c20);
      c21 = x2.fma(b1, c21);
      c22 = x2.fma(b2, c22);
      c23 = x2.fma(b3, c23);
      c24 = x2.fma(b4, c24);
      FloatVector x3 = broadcast(FLOATS, a[k + 3 * STRIDE]);
      c30 = x3.fma(b0, c30);
      c31 = x3.fma(b1, c31);
      c32 = x3.fma(b2, c32);
      c33 = x3.fma(b3, c33);
      c34 = x3.fma(b4, c34);
    } while (++k < end);
    int c0 = cAt & INDEX;
    int c1 = (c0 + cStride) & INDEX;
    int c2 = (c1 + cStride) & INDEX;
    int c3 = (c2 + cStride) & INDEX;
    FloatVector one = broadcast(FLOATS, 1f);
    EXACT.cast(one.fma(c00, fromArray(FLOATS, old, (c0 & kept)))).intoArray(c, c0);
    EXACT.cast(one.fma(c01, fromArray(FLOATS, old, (c0 & kept) + LANES))).intoArray(c, c0 + LANES);
    EXACT
        .cast(one.fma(c02, fromArray(FLOATS, old, (c0 & kept) + 2 * LANES)))
        .intoArray(c, c0 + 2 * LANES);
    EXACT
        .cast(one.fma(c03, fromArray(FLOATS, old, (c0 & kept) + 3 * LANES)))
        .intoArray(c, c0 + 3 * LANES);
    EXACT
        .cast(one.fma(c04, fromArray(FLOATS, old, (c0 & kept) + 4 * LANES)))
        .intoArray(c, c0 + 4 * LANES);
    EXACT.cast(one.fma(c10, fromArray(FLOATS, old, (c1 & kept)))).intoArray(c, c1);
    EXACT.cast(one.fma(c11, fromArray(FLOATS, old, (c1 & kept) + LANES))).intoArray(c, c1 + LANES);
    EXACT
        .cast(one.fma(c12, fromArray(FLOATS, old, (c1 & kept) + 2 * LANES)))
        .intoArray(c, c1 + 2 * LANES);
    EXACT
        .cast(one.fma(c13, fromArray(FLOATS, old, (c1 & kept) + 3 * LANES)))
        .intoArray(c, c1 + 3 * LANES);
    EXACT
        .cast(one.fma(c14, fromArray(FLOATS, old, (c1 & kept) + 4 * LANES)))
        .intoArray(c, c1 + 4 * LANES);
    EXACT.cast(one.fma(c20, fromArray(FLOATS, old, (c2 & kept)))).intoArray(c, c2);
    EXACT.cast(one.fma(c21, fromArray(FLOATS, old, (c2 & kept) + LANES))).intoArray(c, c2 + LANES);
    EXACT
        .cast(one.fma(c22, fromArray(FLOATS, old, (c2 & kept) + 2 * LANES)))
        .intoArray(c, c2 + 2 * LANES);
    EXACT
        .cast(one.fma(c23, fromArray(FLOATS, old, (c2 & kept) + 3 * LANES)))
        .intoArray(c, c2 + 3 * LANES);
    EXACT
        .cast(one.fma(c24, fromArray(FLOATS, old, (c2 & kept) + 4 * LANES)))
        .intoArray(c, c2 + 4 * LANES);
    EXACT.cast(one.fma(c30, fromArray(FLOATS, old, (c3 & kept)))).intoArray(c, c3);
    EXACT.cast(one.fma(c31, fromArray(FLOATS, old, (c3 & kept) + LANES))).intoArray(c, c3 + LANES);
    EXACT
        .cast(one.fma(c32, fromArray(FLOATS, old, (c3 & kept) + 2 * LANES)))
        .intoArray(c, c3 + 2 * LANES);
    EXACT
        .cast(one.fma(c33, fromArray(FLOATS, old, (c3 & kept) + 3 * LANES)))
        .intoArray(c, c3 + 3 * LANES);
    EXACT
        .cast(one.fma(c34, fromArray(FLOATS, old, (c3 & kept) + 4 * LANES)))
        .intoArray(c, c3 + 4 * LANES);
  }

  /**
   * For 16 registers: three rows, and panels of three vectors. C2 may load all the factors before
   * it uses any, so a fourth row would send sums through the stack.
   *
   * <p>Java passes six arguments in registers. Were one of those first needed after the loop, C2
   * would park {@code a} in a vector register, and fetch it back at every step.
   *
   * @param done the first rows, from 0 to 2, which another tile has computed
   */
  static void narrow(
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
      int kept) {
    FloatVector zero = FloatVector.zero(FLOATS);
    FloatVector c00 = zero, c01 = zero, c02 = zero;
    FloatVector c10 = zero, c11 = zero, c12 = zero;
    FloatVector c20 = zero, c21 = zero, c22 = zero;
    int end = (aAt + depth) & (INDEX / 2);
    int at = bAt - PANEL;
    int k = aAt & (INDEX / 2);
    do {
      at = (at + PANEL) & INDEX;
      FloatVector b0 = fromArray(FLOATS, b, at);
      FloatVector b1 = fromArray(FLOATS, b, at + LANES);
      FloatVector b2 = fromArray(FLOATS, b, at + 2 * LANES);
      FloatVector x0 = broadcast(FLOATS, a[k]);
      c00 = x0.fma(b0, c00);
      c01 = x0.fma(b1, c01);
      c02 = x0.fma(b2, c02);
      FloatVector x1 = broadcast(FLOATS, a[k + STRIDE]);
      c10 = x1.fma(b0, c10);
      c11 = x1.fma(b1, c11);
      c12 = x1.fma(b2, c12);
      FloatVector x2 = broadcast(FLOATS, a[k + 2 * STRIDE]);
      c20 = x2.fma(b0, c20);
      c21 = x2.fma(b1, c21);
      c22 = x2.fma(b2, c22);
      preventUnrolling();
    } while (++k < end);
    // Rows that are done go where the first new one then overwrites them.
    int c0 = (cAt + done * cStride) & INDEX;
    int c1 = (cAt + Math.max(1, done) * cStride) & INDEX;
    int c2 = (cAt + 2 * cStride) & INDEX;
    FloatVector one = broadcast(FLOATS, 1f);
    FloatVector t00 = one.fma(c00, fromArray(FLOATS, old, (c0 & kept)));
    FloatVector t01 = one.fma(c01, fromArray(FLOATS, old, (c0 & kept) + LANES));
    FloatVector t02 = one.fma(c02, fromArray(FLOATS, old, (c0 & kept) + 2 * LANES));
    FloatVector t10 = one.fma(c10, fromArray(FLOATS, old, (c1 & kept)));
    FloatVector t11 = one.fma(c11, fromArray(FLOATS, old, (c1 & kept) + LANES));
    FloatVector t12 = one.fma(c12, fromArray(FLOATS, old, (c1 & kept) + 2 * LANES));
    FloatVector t20 = one.fma(c20, fromArray(FLOATS, old, (c2 & kept)));
    FloatVector t21 = one.fma(c21, fromArray(FLOATS, old, (c2 & kept) + LANES));
    FloatVector t22 = one.fma(c22, fromArray(FLOATS, old, (c2 & kept) + 2 * LANES));
    EXACT.cast(t00).intoArray(c, c0);
    EXACT.cast(t01).intoArray(c, c0 + LANES);
    EXACT.cast(t02).intoArray(c, c0 + 2 * LANES);
    EXACT.cast(t10).intoArray(c, c1);
    EXACT.cast(t11).intoArray(c, c1 + LANES);
    EXACT.cast(t12).intoArray(c, c1 + 2 * LANES);
    EXACT.cast(t20).intoArray(c, c2);
    EXACT.cast(t21).intoArray(c, c2 + LANES);
    EXACT.cast(t22).intoArray(c, c2 + 2 * LANES);
  }

  /**
   * Makes a loop look too long to unroll, which on Java 25 would spill its sums. On x86 these
   * fences compile to nothing.
   */
  private static void preventUnrolling() {
    VarHandle.acquireFence();
    VarHandle.acquireFence();
    VarHandle.acquireFence();
    VarHandle.acquireFence();
    VarHandle.acquireFence();
    VarHandle.acquireFence();
  }
}
