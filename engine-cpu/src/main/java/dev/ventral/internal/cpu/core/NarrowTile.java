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
 * The tile for 16 registers: three rows, and panels of three vectors. C2 may load all the factors
 * before it uses any, so a fourth row would send sums through the stack.
 */
final class NarrowTile extends VectorTile {
  @Override
  void multiply(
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
      FloatVector x = broadcast(FLOATS, a[k]);
      c00 = x.fma(b0, c00);
      c01 = x.fma(b1, c01);
      c02 = x.fma(b2, c02);
      x = broadcast(FLOATS, a[k + STRIDE]);
      c10 = x.fma(b0, c10);
      c11 = x.fma(b1, c11);
      c12 = x.fma(b2, c12);
      x = broadcast(FLOATS, a[k + 2 * STRIDE]);
      c20 = x.fma(b0, c20);
      c21 = x.fma(b1, c21);
      c22 = x.fma(b2, c22);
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
