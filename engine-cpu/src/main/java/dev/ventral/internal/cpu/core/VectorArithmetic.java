package dev.ventral.internal.cpu.core;

import static dev.ventral.internal.cpu.core.Simd.FLOATS;
import static dev.ventral.internal.cpu.core.Simd.LANES;
import static dev.ventral.internal.cpu.core.Simd.PANEL;
import static dev.ventral.internal.cpu.core.Simd.WIDE;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;

import jdk.incubator.vector.FloatVector;

/** The inner loops in the Vector API. See {@link Simd} for why they are written out. */
final class VectorArithmetic extends PlainArithmetic {
  /** Shorter runs are summed faster one value at a time. */
  private static final int SHORT_RUN = 3 * LANES;

  /** Values summed in float32 before the sum moves to float64. */
  private static final int STRETCH = 64 * LANES;

  /** Sums of squares below this may have lost terms to underflow. */
  private static final double TINY = 1e-25;

  private VectorArithmetic() {}

  static Arithmetic load() {
    return new VectorArithmetic();
  }

  @Override
  public String name() {
    return "Vector API, %d-bit vectors".formatted(FLOATS.vectorBitSize());
  }

  @Override
  public int lanes() {
    return LANES;
  }

  @Override
  public int panelWidth() {
    return PANEL;
  }

  @Override
  public void multiply(Rows left, int rows, int depth, Rows panel, Rows out, boolean add) {
    for (int row = 0; row < rows; row += TILE_ROWS) {
      VectorTile.multiply(
          left.data(),
          left.start(row),
          left.stride(),
          depth,
          panel.data(),
          panel.at(),
          out.data(),
          out.start(row),
          out.stride(),
          add);
    }
  }

  @Override
  public void accumulate(
      int[] offsets,
      float[] weights,
      int from,
      int to,
      float[] source,
      int sourceAt,
      float[] out,
      int outAt) {
    FloatVector s0 = fromArray(FLOATS, out, outAt);
    FloatVector s1 = fromArray(FLOATS, out, outAt + LANES);
    FloatVector s2 = fromArray(FLOATS, out, outAt + 2 * LANES);
    FloatVector s3 = WIDE ? fromArray(FLOATS, out, outAt + 3 * LANES) : s0;
    FloatVector s4 = WIDE ? fromArray(FLOATS, out, outAt + 4 * LANES) : s0;
    for (int entry = from; entry < to; entry++) {
      FloatVector weight = broadcast(FLOATS, weights[entry]);
      int at = sourceAt + offsets[entry];
      s0 = fromArray(FLOATS, source, at).fma(weight, s0);
      s1 = fromArray(FLOATS, source, at + LANES).fma(weight, s1);
      s2 = fromArray(FLOATS, source, at + 2 * LANES).fma(weight, s2);
      if (WIDE) {
        s3 = fromArray(FLOATS, source, at + 3 * LANES).fma(weight, s3);
        s4 = fromArray(FLOATS, source, at + 4 * LANES).fma(weight, s4);
      }
    }
    s0.intoArray(out, outAt);
    s1.intoArray(out, outAt + LANES);
    s2.intoArray(out, outAt + 2 * LANES);
    if (WIDE) {
      s3.intoArray(out, outAt + 3 * LANES);
      s4.intoArray(out, outAt + 4 * LANES);
    }
  }

  @Override
  public void addScaled(float weight, float[] x, int xAt, float[] y, int yAt, int length) {
    FloatVector weights = broadcast(FLOATS, weight);
    int whole = FLOATS.loopBound(length);
    for (int i = 0; i < whole; i += LANES) {
      fromArray(FLOATS, x, xAt + i)
          .fma(weights, fromArray(FLOATS, y, yAt + i))
          .intoArray(y, yAt + i);
    }
    super.addScaled(weight, x, xAt + whole, y, yAt + whole, length - whole);
  }

  @Override
  public void shiftAndScale(float[] x, int at, int length, float shift, float scale) {
    int whole = FLOATS.loopBound(length);
    for (int i = 0; i < whole; i += LANES) {
      fromArray(FLOATS, x, at + i).add(shift).mul(scale).intoArray(x, at + i);
    }
    super.shiftAndScale(x, at + whole, length - whole, shift, scale);
  }

  @Override
  public double sum(float[] x, int at, int length) {
    double sum = length < SHORT_RUN ? Double.NaN : total(x, at, length, false);
    return Double.isFinite(sum) ? sum : super.sum(x, at, length);
  }

  @Override
  public double squares(float[] x, int at, int length) {
    double sum = length < SHORT_RUN ? Double.NaN : total(x, at, length, true);
    return sum > TINY && Double.isFinite(sum) ? sum : super.squares(x, at, length);
  }

  /** Adds lanes one by one, since the order of {@code reduceLanes} is unspecified. */
  private double total(float[] x, int at, int length, boolean squared) {
    int whole = FLOATS.loopBound(length);
    double total =
        squared
            ? super.squares(x, at + whole, length - whole)
            : super.sum(x, at + whole, length - whole);
    float[] lanes = new float[LANES];
    for (int done = 0; done < whole; done += STRETCH) {
      sumLanes(x, at + done, Math.min(STRETCH, whole - done), squared, lanes);
      total += super.sum(lanes, 0, LANES);
    }
    return total;
  }

  private static void sumLanes(float[] x, int at, int length, boolean squared, float[] lanes) {
    FloatVector sums = FloatVector.zero(FLOATS);
    if (squared) {
      for (int i = 0; i < length; i += LANES) {
        FloatVector values = fromArray(FLOATS, x, at + i);
        sums = values.fma(values, sums);
      }
      sums.intoArray(lanes, 0);
    } else {
      for (int i = 0; i < length; i += LANES) {
        sums = sums.add(fromArray(FLOATS, x, at + i));
      }
      sums.intoArray(lanes, 0);
    }
  }
}
