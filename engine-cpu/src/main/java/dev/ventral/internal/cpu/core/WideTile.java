package dev.ventral.internal.cpu.core;

import static dev.ventral.internal.cpu.core.Simd.EXACT;
import static dev.ventral.internal.cpu.core.Simd.FLOATS;
import static dev.ventral.internal.cpu.core.Simd.INDEX;
import static dev.ventral.internal.cpu.core.Simd.LANES;
import static dev.ventral.internal.cpu.core.Simd.PANEL;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;

import jdk.incubator.vector.FloatVector;

/** The tile for 32 registers: four rows, and panels of five vectors. */
final class WideTile extends VectorTile {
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
      FloatVector x = broadcast(FLOATS, a[k]);
      c00 = x.fma(b0, c00);
      c01 = x.fma(b1, c01);
      c02 = x.fma(b2, c02);
      c03 = x.fma(b3, c03);
      c04 = x.fma(b4, c04);
      x = broadcast(FLOATS, a[k + STRIDE]);
      c10 = x.fma(b0, c10);
      c11 = x.fma(b1, c11);
      c12 = x.fma(b2, c12);
      c13 = x.fma(b3, c13);
      c14 = x.fma(b4, c14);
      x = broadcast(FLOATS, a[k + 2 * STRIDE]);
      c20 = x.fma(b0, c20);
      c21 = x.fma(b1, c21);
      c22 = x.fma(b2, c22);
      c23 = x.fma(b3, c23);
      c24 = x.fma(b4, c24);
      x = broadcast(FLOATS, a[k + 3 * STRIDE]);
      c30 = x.fma(b0, c30);
      c31 = x.fma(b1, c31);
      c32 = x.fma(b2, c32);
      c33 = x.fma(b3, c33);
      c34 = x.fma(b4, c34);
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
}
