package dev.ventral.internal.cpu.core;

import static dev.ventral.internal.cpu.core.Simd.EXACT;
import static dev.ventral.internal.cpu.core.Simd.FLOATS;
import static dev.ventral.internal.cpu.core.Simd.LANES;
import static dev.ventral.internal.cpu.core.Simd.PANEL;
import static dev.ventral.internal.cpu.core.Simd.WIDE;
import static dev.ventral.internal.cpu.core.VectorStrips.STRIP;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;

import jdk.incubator.vector.FloatVector;

/** The inner loops in the Vector API. See {@link Simd} for why they are written out. */
final class VectorArithmetic extends PlainArithmetic {

  /** Values summed in float32 before the sum moves to float64. */
  private static final int STRETCH = 64 * LANES;

  /** Sums of squares below this may have lost terms to underflow. */
  private static final double TINY = 1e-25;

  private final TileChoice tiles = new TileChoice();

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
  public int stripWidth() {
    return STRIP;
  }

  @Override
  public LeftLayout leftLayout() {
    return VectorTile.LAYOUT;
  }

  @Override
  public void multiply(
      Rows left, int rows, int depth, Rows panel, int ahead, Rows out, boolean add) {
    tiles.take(rows, depth).cover(left, rows, depth, panel, ahead, out, add);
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
    if (from >= to) {
      return;
    }
    FloatVector s0 = fromArray(FLOATS, out, outAt);
    FloatVector s1 = fromArray(FLOATS, out, outAt + LANES);
    FloatVector s2 = fromArray(FLOATS, out, outAt + 2 * LANES);
    FloatVector s3 = WIDE ? fromArray(FLOATS, out, outAt + 3 * LANES) : s0;
    FloatVector s4 = WIDE ? fromArray(FLOATS, out, outAt + 4 * LANES) : s0;
    int entry = from;
    do {
      FloatVector weight = broadcast(FLOATS, weights[entry]);
      int at = sourceAt + offsets[entry];
      s0 = weight.fma(fromArray(FLOATS, source, at), s0);
      s1 = weight.fma(fromArray(FLOATS, source, at + LANES), s1);
      s2 = weight.fma(fromArray(FLOATS, source, at + 2 * LANES), s2);
      if (WIDE) {
        s3 = weight.fma(fromArray(FLOATS, source, at + 3 * LANES), s3);
        s4 = weight.fma(fromArray(FLOATS, source, at + 4 * LANES), s4);
      }
    } while (++entry < to);
    EXACT.cast(s0).intoArray(out, outAt);
    EXACT.cast(s1).intoArray(out, outAt + LANES);
    EXACT.cast(s2).intoArray(out, outAt + 2 * LANES);
    if (WIDE) {
      EXACT.cast(s3).intoArray(out, outAt + 3 * LANES);
      EXACT.cast(s4).intoArray(out, outAt + 4 * LANES);
    }
  }

  @Override
  public void addScaled(float weight, float[] x, int xAt, float[] y, int yAt, int length) {
    FloatVector weights = broadcast(FLOATS, weight);
    int whole = FLOATS.loopBound(length);
    for (int i = 0; i < whole; i += LANES) {
      EXACT
          .cast(weights.fma(fromArray(FLOATS, x, xAt + i), fromArray(FLOATS, y, yAt + i)))
          .intoArray(y, yAt + i);
    }
    super.addScaled(weight, x, xAt + whole, y, yAt + whole, length - whole);
  }

  @Override
  public void combine(float xWeight, Rows x, float yWeight, Rows y, Rows out, int length) {
    FloatVector xWeights = broadcast(FLOATS, xWeight);
    FloatVector yWeights = broadcast(FLOATS, yWeight);
    int whole = FLOATS.loopBound(length);
    for (int i = 0; i < whole; i += LANES) {
      FloatVector scaled = fromArray(FLOATS, y.data(), y.at() + i).mul(yWeights);
      EXACT
          .cast(fromArray(FLOATS, x.data(), x.at() + i).fma(xWeights, scaled))
          .intoArray(out.data(), out.at() + i);
    }
    super.combine(
        xWeight, x.from(0, whole), yWeight, y.from(0, whole), out.from(0, whole), length - whole);
  }

  @Override
  public void addEarlierRows(Rows start, float[] weights, Rows strips, int row, int columns) {
    int count = columns / STRIP;
    for (int done = 0; done < count; done++) {
      // Going back and forth starts each call on the strips that the last left in cache.
      int strip = row % 2 == 0 ? done : count - 1 - done;
      VectorStrips.addRows(
          start.data(),
          start.at() + strip * STRIP,
          weights,
          row,
          strips.data(),
          strips.start(strip));
    }
  }

  @Override
  public int addScaledAndSearch(float weight, Rows strips, int row, Rows y, int columns) {
    long best = 0;
    for (int column = 0; column < columns; column += STRIP) {
      int from = strips.start(column / STRIP) + row * STRIP;
      long bits = VectorStrips.addScaled(weight, strips.data(), from, y.data(), y.at() + column);
      // One number orders strips by magnitude and then by place, with no branch to mispredict.
      best = Math.max(best, bits << Integer.SIZE | (columns - column));
    }
    int column = columns - (int) best;
    int bits = (int) (best >> Integer.SIZE);
    return column + VectorStrips.firstWithMagnitude(y.data(), y.at() + column, bits);
  }

  @Override
  public void copy(Rows source, Rows target, int rows, int columns) {
    VectorCopy.block(source, target, rows, columns);
  }

  @Override
  public void shiftAndScale(float[] x, int at, int length, float shift, float scale) {
    if (length < LANES) {
      super.shiftAndScale(x, at, length, shift, scale);
      return;
    }
    FloatVector shifts = broadcast(FLOATS, shift);
    FloatVector scales = broadcast(FLOATS, scale);
    // The last vector overlaps the one before, so it is read first.
    int last = at + length - LANES;
    FloatVector tail = fromArray(FLOATS, x, last).add(shifts).mul(scales);
    for (int i = at; i < last; i += LANES) {
      EXACT.cast(fromArray(FLOATS, x, i).add(shifts).mul(scales)).intoArray(x, i);
    }
    EXACT.cast(tail).intoArray(x, last);
  }

  @Override
  public void exp(float[] x, float[] out, int from, int to) {
    int done = VectorExp.until(x, out, from, to);
    while (done < to) {
      int next = done + Math.min(LANES, to - done);
      super.exp(x, out, done, next);
      done = VectorExp.until(x, out, next, to);
    }
  }

  @Override
  public double sum(float[] x, int at, int length) {
    double sum = length < LANES ? Double.NaN : total(x, at, length, false);
    return Double.isFinite(sum) ? sum : super.sum(x, at, length);
  }

  @Override
  public double squares(float[] x, int at, int length) {
    double sum = length < LANES ? Double.NaN : total(x, at, length, true);
    return sum > TINY && Double.isFinite(sum) ? sum : super.squares(x, at, length);
  }

  /** Sums a run of at least one vector, in stretches short enough for float32. */
  private static double total(float[] x, int at, int length, boolean squared) {
    double total = 0;
    int done = 0;
    for (; length - done >= 2 * STRETCH; done += STRETCH) {
      total += VectorSum.of(x, at + done, STRETCH, squared);
    }
    return total + VectorSum.of(x, at + done, length - done, squared);
  }
}
