package dev.ventral.internal.cpu.tile;

import static dev.ventral.internal.cpu.core.Simd.EXACT;
import static dev.ventral.internal.cpu.core.Simd.FLOATS;
import static dev.ventral.internal.cpu.core.Simd.LANES;
import static dev.ventral.internal.cpu.core.Simd.PANEL;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;

import dev.ventral.internal.cpu.core.Buffers;
import dev.ventral.internal.cpu.core.Rows;
import dev.ventral.internal.cpu.core.Sizes;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import jdk.incubator.vector.FloatVector;

/**
 * The discrete Fourier transform of a panel's width of complex squares at once, for one thread.
 *
 * <p>Each lane is a square of its own, so no value ever moves between lanes. A line of 16 or 32
 * values takes two passes of Cooley and Tukey: four interleaved transforms of a quarter of the
 * length, then butterflies of radix 4 that join them.
 */
final class Fourier implements AutoCloseable {
  /** The floats of one complex value in all lanes: the real parts, then the imaginary parts. */
  static final int ROW = 2 * PANEL;

  private static final int LONGEST = 32;
  private static final float[] COSINES = turns(Math::cos);
  private static final float[] SINES = turns(Math::sin);

  /** The places of a square's values when they follow one another. */
  private static final int[] IN_ORDER =
      IntStream.range(0, LONGEST * LONGEST).map(i -> i * ROW).toArray();

  private final Buffers buffers;
  private final int side;

  /** A line between its passes. Value k of interleaved transform j is in row 4k + j. */
  private final Rows line;

  /** A square whose columns have been transformed. */
  private final Rows half;

  Fourier(Buffers buffers, int side) {
    this.buffers = buffers;
    this.side = side;
    line = Rows.scratch(buffers, side + side * side, ROW);
    half = line.from(side, 0);
  }

  /** Transforms a square of whole {@link #ROW}s, possibly in place. */
  void transform(Rows square, Rows out) {
    transform(square.data(), square.at(), IN_ORDER, side, out, PANEL);
  }

  /**
   * Writes the top left {@code kept} × {@code kept} values of a square's transform, row by row.
   *
   * @param places where each value of the square lies, after {@code at}
   * @param imaginary how far each imaginary part of the output lies after its real part
   */
  void transform(float[] source, int at, int[] places, int kept, Rows out, int imaginary) {
    for (int x = 0; x < side; x++) {
      split(source, at, places, x, side);
      join(half.data(), half.start(x), side * ROW, PANEL, kept);
    }
    for (int y = 0; y < kept; y++) {
      split(half.data(), half.at(), IN_ORDER, y * side, 1);
      join(out.data(), out.start(y * kept), out.stride(), imaginary, kept);
    }
  }

  @Override
  public void close() {
    buffers.give(line.data());
  }

  private void split(float[] source, int at, int[] places, int first, int step) {
    for (int j = 0; j < 4; j++) {
      if (side == LONGEST) {
        radix8(source, at, places, first + j * step, 4 * step, line.data(), line.start(j));
      } else {
        radix4(source, at, places, first + j * step, 4 * step, line.data(), line.start(j));
      }
    }
  }

  private void join(float[] out, int at, int stride, int imaginary, int kept) {
    int quarter = side / 4;
    for (int k = 0; k < Math.min(quarter, kept); k++) {
      int outputs = Sizes.pieces(kept - k, quarter);
      twiddledRadix4(
          line.data(),
          line.start(4 * k),
          k * LONGEST / side,
          out,
          at + k * stride,
          quarter * stride,
          imaginary,
          outputs);
    }
  }

  private static void radix4(
      float[] in, int at, int[] places, int first, int step, float[] out, int to) {
    int p0 = at + places[first];
    int p1 = at + places[first + step];
    int p2 = at + places[first + 2 * step];
    int p3 = at + places[first + 3 * step];
    for (int re = 0; re < PANEL; re += LANES) {
      int im = re + PANEL;
      FloatVector r0 = fromArray(FLOATS, in, p0 + re), i0 = fromArray(FLOATS, in, p0 + im);
      FloatVector r1 = fromArray(FLOATS, in, p1 + re), i1 = fromArray(FLOATS, in, p1 + im);
      FloatVector r2 = fromArray(FLOATS, in, p2 + re), i2 = fromArray(FLOATS, in, p2 + im);
      FloatVector r3 = fromArray(FLOATS, in, p3 + re), i3 = fromArray(FLOATS, in, p3 + im);
      FloatVector ar = r0.add(r2), ai = i0.add(i2), br = r0.sub(r2), bi = i0.sub(i2);
      FloatVector cr = r1.add(r3), ci = i1.add(i3), dr = r1.sub(r3), di = i1.sub(i3);
      EXACT.cast(ar.add(cr)).intoArray(out, to + re);
      EXACT.cast(ai.add(ci)).intoArray(out, to + im);
      EXACT.cast(br.add(di)).intoArray(out, to + 4 * ROW + re);
      EXACT.cast(bi.sub(dr)).intoArray(out, to + 4 * ROW + im);
      EXACT.cast(ar.sub(cr)).intoArray(out, to + 8 * ROW + re);
      EXACT.cast(ai.sub(ci)).intoArray(out, to + 8 * ROW + im);
      EXACT.cast(br.sub(di)).intoArray(out, to + 12 * ROW + re);
      EXACT.cast(bi.add(dr)).intoArray(out, to + 12 * ROW + im);
    }
  }

  /** Transforms the even and the odd values by radix 4, then joins them. */
  private static void radix8(
      float[] in, int at, int[] places, int first, int step, float[] out, int to) {
    radix4(in, at, places, first, 2 * step, out, to);
    radix4(in, at, places, first + step, 2 * step, out, to + 16 * ROW);
    for (int k = 0; k < 4; k++) {
      FloatVector cos = broadcast(FLOATS, COSINES[4 * k]), sin = broadcast(FLOATS, SINES[4 * k]);
      int even = to + 4 * k * ROW;
      int odd = even + 16 * ROW;
      for (int re = 0; re < PANEL; re += LANES) {
        int im = re + PANEL;
        FloatVector er = fromArray(FLOATS, out, even + re), ei = fromArray(FLOATS, out, even + im);
        FloatVector or = fromArray(FLOATS, out, odd + re), oi = fromArray(FLOATS, out, odd + im);
        FloatVector tr = or.fma(cos, oi.mul(sin)), ti = oi.mul(cos).sub(or.mul(sin));
        EXACT.cast(er.add(tr)).intoArray(out, even + re);
        EXACT.cast(ei.add(ti)).intoArray(out, even + im);
        EXACT.cast(er.sub(tr)).intoArray(out, odd + re);
        EXACT.cast(ei.sub(ti)).intoArray(out, odd + im);
      }
    }
  }

  /** Turns value j of four back by j × {@code angle} 32nds, and writes the first outputs. */
  private static void twiddledRadix4(
      float[] in, int at, int angle, float[] out, int to, int stride, int imaginary, int outputs) {
    FloatVector c1 = broadcast(FLOATS, COSINES[angle]), s1 = broadcast(FLOATS, SINES[angle]);
    FloatVector c2 = broadcast(FLOATS, COSINES[2 * angle]),
        s2 = broadcast(FLOATS, SINES[2 * angle]);
    FloatVector c3 = broadcast(FLOATS, COSINES[3 * angle]),
        s3 = broadcast(FLOATS, SINES[3 * angle]);
    for (int lane = 0; lane < PANEL; lane += LANES) {
      int re = at + lane;
      int im = re + PANEL;
      FloatVector r0 = fromArray(FLOATS, in, re), i0 = fromArray(FLOATS, in, im);
      FloatVector x1 = fromArray(FLOATS, in, re + ROW), y1 = fromArray(FLOATS, in, im + ROW);
      FloatVector x2 = fromArray(FLOATS, in, re + 2 * ROW),
          y2 = fromArray(FLOATS, in, im + 2 * ROW);
      FloatVector x3 = fromArray(FLOATS, in, re + 3 * ROW),
          y3 = fromArray(FLOATS, in, im + 3 * ROW);
      FloatVector r1 = x1.fma(c1, y1.mul(s1)), i1 = y1.mul(c1).sub(x1.mul(s1));
      FloatVector r2 = x2.fma(c2, y2.mul(s2)), i2 = y2.mul(c2).sub(x2.mul(s2));
      FloatVector r3 = x3.fma(c3, y3.mul(s3)), i3 = y3.mul(c3).sub(x3.mul(s3));
      FloatVector ar = r0.add(r2), ai = i0.add(i2), br = r0.sub(r2), bi = i0.sub(i2);
      FloatVector cr = r1.add(r3), ci = i1.add(i3), dr = r1.sub(r3), di = i1.sub(i3);
      re = to + lane;
      im = re + imaginary;
      EXACT.cast(ar.add(cr)).intoArray(out, re);
      EXACT.cast(ai.add(ci)).intoArray(out, im);
      if (outputs > 1) {
        EXACT.cast(br.add(di)).intoArray(out, re + stride);
        EXACT.cast(bi.sub(dr)).intoArray(out, im + stride);
      }
      if (outputs > 2) {
        EXACT.cast(ar.sub(cr)).intoArray(out, re + 2 * stride);
        EXACT.cast(ai.sub(ci)).intoArray(out, im + 2 * stride);
      }
      if (outputs > 3) {
        EXACT.cast(br.sub(di)).intoArray(out, re + 3 * stride);
        EXACT.cast(bi.add(dr)).intoArray(out, im + 3 * stride);
      }
    }
  }

  private static float[] turns(DoubleUnaryOperator function) {
    float[] table = new float[LONGEST];
    for (int i = 0; i < LONGEST; i++) {
      table[i] = (float) function.applyAsDouble(2 * Math.PI * i / LONGEST);
    }
    return table;
  }
}
