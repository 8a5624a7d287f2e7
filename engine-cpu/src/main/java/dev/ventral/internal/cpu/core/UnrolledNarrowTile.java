package dev.ventral.internal.cpu.core;

import static dev.ventral.internal.cpu.core.Simd.EXACT;
import static dev.ventral.internal.cpu.core.Simd.FLOATS;
import static dev.ventral.internal.cpu.core.Simd.INDEX;
import static dev.ventral.internal.cpu.core.Simd.LANES;
import static dev.ventral.internal.cpu.core.Simd.PANEL;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;

import java.util.Objects;
import jdk.incubator.vector.FloatVector;

/** A {@link NarrowTile} that is unrolled as {@link VectorTile} describes. */
final class UnrolledNarrowTile extends VectorTile {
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
    int at = bAt - STEPS * PANEL;
    int k = aAt & (INDEX / 2);
    do {
      at = (at + STEPS * PANEL) & INDEX;
      int last = at + STEPS * PANEL - LANES;
      fromArray(FLOATS, b, at);
      fromArray(FLOATS, b, last);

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

      Objects.checkIndex(last, INDEX - 1);
      b0 = fromArray(FLOATS, b, at + PANEL);
      b1 = fromArray(FLOATS, b, at + PANEL + LANES);
      b2 = fromArray(FLOATS, b, at + PANEL + 2 * LANES);
      x = broadcast(FLOATS, a[k + 1]);
      c00 = x.fma(b0, c00);
      c01 = x.fma(b1, c01);
      c02 = x.fma(b2, c02);
      x = broadcast(FLOATS, a[k + 1 + STRIDE]);
      c10 = x.fma(b0, c10);
      c11 = x.fma(b1, c11);
      c12 = x.fma(b2, c12);
      x = broadcast(FLOATS, a[k + 1 + 2 * STRIDE]);
      c20 = x.fma(b0, c20);
      c21 = x.fma(b1, c21);
      c22 = x.fma(b2, c22);

      Objects.checkIndex(last, INDEX - 2);
      b0 = fromArray(FLOATS, b, at + 2 * PANEL);
      b1 = fromArray(FLOATS, b, at + 2 * PANEL + LANES);
      b2 = fromArray(FLOATS, b, at + 2 * PANEL + 2 * LANES);
      x = broadcast(FLOATS, a[k + 2]);
      c00 = x.fma(b0, c00);
      c01 = x.fma(b1, c01);
      c02 = x.fma(b2, c02);
      x = broadcast(FLOATS, a[k + 2 + STRIDE]);
      c10 = x.fma(b0, c10);
      c11 = x.fma(b1, c11);
      c12 = x.fma(b2, c12);
      x = broadcast(FLOATS, a[k + 2 + 2 * STRIDE]);
      c20 = x.fma(b0, c20);
      c21 = x.fma(b1, c21);
      c22 = x.fma(b2, c22);

      Objects.checkIndex(last, INDEX - 3);
      b0 = fromArray(FLOATS, b, at + 3 * PANEL);
      b1 = fromArray(FLOATS, b, at + 3 * PANEL + LANES);
      b2 = fromArray(FLOATS, b, at + 3 * PANEL + 2 * LANES);
      x = broadcast(FLOATS, a[k + 3]);
      c00 = x.fma(b0, c00);
      c01 = x.fma(b1, c01);
      c02 = x.fma(b2, c02);
      x = broadcast(FLOATS, a[k + 3 + STRIDE]);
      c10 = x.fma(b0, c10);
      c11 = x.fma(b1, c11);
      c12 = x.fma(b2, c12);
      x = broadcast(FLOATS, a[k + 3 + 2 * STRIDE]);
      c20 = x.fma(b0, c20);
      c21 = x.fma(b1, c21);
      c22 = x.fma(b2, c22);
      k += STEPS;
    } while (k < end);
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
}
