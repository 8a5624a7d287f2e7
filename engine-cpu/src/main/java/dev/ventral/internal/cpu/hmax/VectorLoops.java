package dev.ventral.internal.cpu.hmax;

import static dev.ventral.internal.cpu.core.Simd.EXACT;
import static dev.ventral.internal.cpu.core.Simd.FLOATS;
import static dev.ventral.internal.cpu.core.Simd.INDEX;
import static dev.ventral.internal.cpu.core.Simd.LANES;
import static dev.ventral.internal.cpu.core.Simd.WIDE;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;

import dev.ventral.engine.op.Reduction;
import dev.ventral.internal.cpu.core.Rows;
import jdk.incubator.vector.FloatVector;

/** The inner loops of HMAX in the Vector API. */
final class VectorLoops extends PlainLoops {
  private VectorLoops() {}

  static PlainLoops load() {
    return new VectorLoops();
  }

  @Override
  void combine(Reduction reduction, float[] x, int xAt, float[] y, int yAt, int length) {
    int whole = FLOATS.loopBound(length);
    switch (reduction) {
      case SUM -> {
        for (int i = 0; i < whole; i += LANES) {
          EXACT
              .cast(fromArray(FLOATS, y, yAt + i).add(fromArray(FLOATS, x, xAt + i)))
              .intoArray(y, yAt + i);
        }
      }
      case MAX -> {
        for (int i = 0; i < whole; i += LANES) {
          EXACT
              .cast(fromArray(FLOATS, y, yAt + i).max(fromArray(FLOATS, x, xAt + i)))
              .intoArray(y, yAt + i);
        }
      }
      case MIN -> {
        for (int i = 0; i < whole; i += LANES) {
          EXACT
              .cast(fromArray(FLOATS, y, yAt + i).min(fromArray(FLOATS, x, xAt + i)))
              .intoArray(y, yAt + i);
        }
      }
    }
    super.combine(reduction, x, xAt + whole, y, yAt + whole, length - whole);
  }

  @Override
  void lower(float[] least, float energy, float[] products, int at, int from) {
    int whole = from + FLOATS.loopBound(least.length - from);
    for (int i = from; i < whole; i += LANES) {
      FloatVector score = fromArray(FLOATS, products, at + i).mul(-2).add(energy);
      EXACT.cast(fromArray(FLOATS, least, i).min(score)).intoArray(least, i);
    }
    super.lower(least, energy, products, at, whole);
  }

  @Override
  void filter(Rows image, int columns, int[] offsets, float[] weights, float[][] sums) {
    for (int row = 0; row < STRIP; row += WIDE ? 2 : 1) {
      for (int x = 0; x < columns; x += 2 * LANES) {
        int out = row * image.stride() + x;
        filterTile(image.data(), image.at() + out, image.stride(), offsets, weights, sums, out);
      }
    }
  }

  /** Sum {@code sVF} is that of vector V and filter F: two vectors a row, in two rows or one. */
  private static void filterTile(
      float[] image, int at, int stride, int[] offsets, float[] weights, float[][] sums, int out) {
    FloatVector zero = FloatVector.zero(FLOATS);
    FloatVector s00 = zero, s01 = zero, s02 = zero, s03 = zero;
    FloatVector s10 = zero, s11 = zero, s12 = zero, s13 = zero;
    FloatVector s20 = zero, s21 = zero, s22 = zero, s23 = zero;
    FloatVector s30 = zero, s31 = zero, s32 = zero, s33 = zero;
    int end = weights.length & INDEX;
    int tap = 0;
    do {
      int a = at + offsets[tap];
      int b = at + offsets[tap + 1];
      FloatVector w0 = broadcast(FLOATS, weights[tap]);
      FloatVector w1 = broadcast(FLOATS, weights[tap + 1]);
      FloatVector w2 = broadcast(FLOATS, weights[tap + 2]);
      FloatVector w3 = broadcast(FLOATS, weights[tap + 3]);
      FloatVector p0 = fromArray(FLOATS, image, a).add(fromArray(FLOATS, image, b));
      s00 = p0.fma(w0, s00);
      s01 = p0.fma(w1, s01);
      s02 = p0.fma(w2, s02);
      s03 = p0.fma(w3, s03);
      FloatVector p1 = fromArray(FLOATS, image, a + LANES).add(fromArray(FLOATS, image, b + LANES));
      s10 = p1.fma(w0, s10);
      s11 = p1.fma(w1, s11);
      s12 = p1.fma(w2, s12);
      s13 = p1.fma(w3, s13);
      if (WIDE) {
        FloatVector p2 =
            fromArray(FLOATS, image, a + stride).add(fromArray(FLOATS, image, b + stride));
        s20 = p2.fma(w0, s20);
        s21 = p2.fma(w1, s21);
        s22 = p2.fma(w2, s22);
        s23 = p2.fma(w3, s23);
        FloatVector p3 =
            fromArray(FLOATS, image, a + stride + LANES)
                .add(fromArray(FLOATS, image, b + stride + LANES));
        s30 = p3.fma(w0, s30);
        s31 = p3.fma(w1, s31);
        s32 = p3.fma(w2, s32);
        s33 = p3.fma(w3, s33);
      }
      tap += Taps.GROUP;
    } while (tap < end);
    EXACT.cast(s00).intoArray(sums[0], out);
    EXACT.cast(s01).intoArray(sums[1], out);
    EXACT.cast(s02).intoArray(sums[2], out);
    EXACT.cast(s03).intoArray(sums[3], out);
    EXACT.cast(s10).intoArray(sums[0], out + LANES);
    EXACT.cast(s11).intoArray(sums[1], out + LANES);
    EXACT.cast(s12).intoArray(sums[2], out + LANES);
    EXACT.cast(s13).intoArray(sums[3], out + LANES);
    if (WIDE) {
      EXACT.cast(s20).intoArray(sums[0], out + stride);
      EXACT.cast(s21).intoArray(sums[1], out + stride);
      EXACT.cast(s22).intoArray(sums[2], out + stride);
      EXACT.cast(s23).intoArray(sums[3], out + stride);
      EXACT.cast(s30).intoArray(sums[0], out + stride + LANES);
      EXACT.cast(s31).intoArray(sums[1], out + stride + LANES);
      EXACT.cast(s32).intoArray(sums[2], out + stride + LANES);
      EXACT.cast(s33).intoArray(sums[3], out + stride + LANES);
    }
  }
}
