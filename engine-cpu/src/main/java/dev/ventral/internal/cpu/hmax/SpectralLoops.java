package dev.ventral.internal.cpu.hmax;

import static dev.ventral.internal.cpu.core.Simd.EXACT;
import static dev.ventral.internal.cpu.core.Simd.FLOATS;
import static dev.ventral.internal.cpu.core.Simd.INDEX;
import static dev.ventral.internal.cpu.core.Simd.LANES;
import static dev.ventral.internal.cpu.core.Simd.WIDE;
import static dev.ventral.internal.cpu.hmax.RowTile.FREQUENCIES;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;

import dev.ventral.internal.cpu.core.Rows;
import java.lang.invoke.VarHandle;
import jdk.incubator.vector.FloatVector;

/** The micro-kernels of {@link SpectralSearch}, with one prototype in each lane. */
final class SpectralLoops {
  /** The prototypes of a panel: two vectors, or one where registers are few. */
  static final int WIDTH = (WIDE ? 2 : 1) * LANES;

  /** The rows of windows that {@link #multiply} computes. */
  static final int ROWS = 3;

  /** The pairs of windows that {@link #invert} computes. */
  static final int PAIRS = 4;

  /** The products of one row of windows: for each frequency, real parts and then imaginary ones. */
  private static final int PRODUCT_ROW = FREQUENCIES * 2 * WIDTH;

  /** Where the scratch array holds the products. */
  static final int PRODUCTS = Rows.ALIGNED;

  /** Where it holds the inner products of inverted windows, times −2. */
  private static final int SCORES = PRODUCTS + ROWS * PRODUCT_ROW;

  /** The length of the scratch array. */
  static final int SCRATCH = SCORES + 2 * PAIRS * WIDTH;

  /** By group of pairs, frequency and pair: the inverse transform's cosine and sine, times −2. */
  private static final float[] WAVES = new float[FREQUENCIES * FREQUENCIES * 2];

  static {
    for (int pair = 0; pair < FREQUENCIES; pair++) {
      for (int k = 0; k < FREQUENCIES; k++) {
        int at = 2 * ((pair / PAIRS * FREQUENCIES + k) * PAIRS + pair % PAIRS);
        double angle = RowTile.angle(k, pair + 0.5);
        WAVES[at] = (float) (-2 * Math.cos(angle) / FREQUENCIES);
        WAVES[at + 1] = (float) (-2 * Math.sin(angle) / FREQUENCIES);
      }
    }
  }

  private SpectralLoops() {}

  /**
   * Sums, at one frequency, the complex products of three rows of windows with a panel.
   *
   * <p>A product takes three multiplications: with a = Σ (im − re)re′, b = Σ (−im − re)im′ and c =
   * Σ re(re′ + im′), it is c + b + (c + a)i. Sum {@code aRV} is that of row R and vector V.
   *
   * <p>The fences, which on x86 compile to nothing, keep C2 from loading all nine factors first.
   * That would leave too few registers for the eighteen sums. With nine, they would cause spills.
   */
  static void multiply(
      float[] map,
      int at,
      int stride,
      int depth,
      float[] panel,
      int panelAt,
      float[] out,
      int outAt) {
    FloatVector zero = FloatVector.zero(FLOATS);
    FloatVector a00 = zero, b00 = zero, c00 = zero, a01 = zero, b01 = zero, c01 = zero;
    FloatVector a10 = zero, b10 = zero, c10 = zero, a11 = zero, b11 = zero, c11 = zero;
    FloatVector a20 = zero, b20 = zero, c20 = zero, a21 = zero, b21 = zero, c21 = zero;
    int at0 = at & INDEX;
    int at1 = (at0 + stride) & INDEX;
    int at2 = (at1 + stride) & INDEX;
    int end = (3 * depth) & (INDEX / 2);
    int p = panelAt - 2 * WIDTH;
    int d = 0;
    do {
      p = (p + 2 * WIDTH) & INDEX;
      FloatVector re0 = fromArray(FLOATS, panel, p);
      FloatVector re1 = WIDE ? fromArray(FLOATS, panel, p + LANES) : zero;
      FloatVector im0 = fromArray(FLOATS, panel, p + WIDTH);
      FloatVector im1 = WIDE ? fromArray(FLOATS, panel, p + WIDTH + LANES) : zero;
      FloatVector sum0 = re0.add(im0);
      FloatVector sum1 = WIDE ? re1.add(im1) : zero;
      FloatVector x = broadcast(FLOATS, map[at0 + d]);
      a00 = x.fma(re0, a00);
      a01 = WIDE ? x.fma(re1, a01) : zero;
      x = broadcast(FLOATS, map[at0 + d + 1]);
      b00 = x.fma(im0, b00);
      b01 = WIDE ? x.fma(im1, b01) : zero;
      x = broadcast(FLOATS, map[at0 + d + 2]);
      c00 = x.fma(sum0, c00);
      c01 = WIDE ? x.fma(sum1, c01) : zero;
      if (WIDE) {
        VarHandle.acquireFence();
      }
      x = broadcast(FLOATS, map[at1 + d]);
      a10 = x.fma(re0, a10);
      a11 = WIDE ? x.fma(re1, a11) : zero;
      x = broadcast(FLOATS, map[at1 + d + 1]);
      b10 = x.fma(im0, b10);
      b11 = WIDE ? x.fma(im1, b11) : zero;
      x = broadcast(FLOATS, map[at1 + d + 2]);
      c10 = x.fma(sum0, c10);
      c11 = WIDE ? x.fma(sum1, c11) : zero;
      if (WIDE) {
        VarHandle.acquireFence();
      }
      x = broadcast(FLOATS, map[at2 + d]);
      a20 = x.fma(re0, a20);
      a21 = WIDE ? x.fma(re1, a21) : zero;
      x = broadcast(FLOATS, map[at2 + d + 1]);
      b20 = x.fma(im0, b20);
      b21 = WIDE ? x.fma(im1, b21) : zero;
      x = broadcast(FLOATS, map[at2 + d + 2]);
      c20 = x.fma(sum0, c20);
      c21 = WIDE ? x.fma(sum1, c21) : zero;
      d += 3;
    } while (d < end);
    FloatVector one = broadcast(FLOATS, 1f);
    EXACT.cast(one.fma(c00, b00)).intoArray(out, outAt);
    EXACT.cast(one.fma(c00, a00)).intoArray(out, outAt + WIDTH);
    EXACT.cast(one.fma(c10, b10)).intoArray(out, outAt + PRODUCT_ROW);
    EXACT.cast(one.fma(c10, a10)).intoArray(out, outAt + PRODUCT_ROW + WIDTH);
    EXACT.cast(one.fma(c20, b20)).intoArray(out, outAt + 2 * PRODUCT_ROW);
    EXACT.cast(one.fma(c20, a20)).intoArray(out, outAt + 2 * PRODUCT_ROW + WIDTH);
    if (WIDE) {
      EXACT.cast(one.fma(c01, b01)).intoArray(out, outAt + LANES);
      EXACT.cast(one.fma(c01, a01)).intoArray(out, outAt + WIDTH + LANES);
      EXACT.cast(one.fma(c11, b11)).intoArray(out, outAt + PRODUCT_ROW + LANES);
      EXACT.cast(one.fma(c11, a11)).intoArray(out, outAt + PRODUCT_ROW + WIDTH + LANES);
      EXACT.cast(one.fma(c21, b21)).intoArray(out, outAt + 2 * PRODUCT_ROW + LANES);
      EXACT.cast(one.fma(c21, a21)).intoArray(out, outAt + 2 * PRODUCT_ROW + WIDTH + LANES);
    }
  }

  /**
   * Inverts one row's products for four pairs of windows, each the right one and then the left.
   *
   * <p>Pair j lies j + ½ either side of the middle, so its windows share a cosine sum {@code cJV}
   * and a sine sum {@code sJV}.
   */
  static void invert(float[] scratch, int row, int firstPair) {
    FloatVector zero = FloatVector.zero(FLOATS);
    FloatVector c00 = zero, s00 = zero, c01 = zero, s01 = zero;
    FloatVector c10 = zero, s10 = zero, c11 = zero, s11 = zero;
    FloatVector c20 = zero, s20 = zero, c21 = zero, s21 = zero;
    FloatVector c30 = zero, s30 = zero, c31 = zero, s31 = zero;
    int products = PRODUCTS + row * PRODUCT_ROW;
    int waves = 2 * firstPair * FREQUENCIES;
    for (int k = 0; k < FREQUENCIES; k++) {
      int p = products + k * (2 * WIDTH);
      int wave = waves + k * (2 * PAIRS);
      FloatVector re0 = fromArray(FLOATS, scratch, p);
      FloatVector re1 = WIDE ? fromArray(FLOATS, scratch, p + LANES) : zero;
      FloatVector im0 = fromArray(FLOATS, scratch, p + WIDTH);
      FloatVector im1 = WIDE ? fromArray(FLOATS, scratch, p + WIDTH + LANES) : zero;
      FloatVector x = broadcast(FLOATS, WAVES[wave]);
      c00 = x.fma(re0, c00);
      c01 = WIDE ? x.fma(re1, c01) : zero;
      x = broadcast(FLOATS, WAVES[wave + 1]);
      s00 = x.fma(im0, s00);
      s01 = WIDE ? x.fma(im1, s01) : zero;
      x = broadcast(FLOATS, WAVES[wave + 2]);
      c10 = x.fma(re0, c10);
      c11 = WIDE ? x.fma(re1, c11) : zero;
      x = broadcast(FLOATS, WAVES[wave + 3]);
      s10 = x.fma(im0, s10);
      s11 = WIDE ? x.fma(im1, s11) : zero;
      x = broadcast(FLOATS, WAVES[wave + 4]);
      c20 = x.fma(re0, c20);
      c21 = WIDE ? x.fma(re1, c21) : zero;
      x = broadcast(FLOATS, WAVES[wave + 5]);
      s20 = x.fma(im0, s20);
      s21 = WIDE ? x.fma(im1, s21) : zero;
      x = broadcast(FLOATS, WAVES[wave + 6]);
      c30 = x.fma(re0, c30);
      c31 = WIDE ? x.fma(re1, c31) : zero;
      x = broadcast(FLOATS, WAVES[wave + 7]);
      s30 = x.fma(im0, s30);
      s31 = WIDE ? x.fma(im1, s31) : zero;
    }
    FloatVector one = broadcast(FLOATS, 1f);
    FloatVector minusOne = broadcast(FLOATS, -1f);
    EXACT.cast(minusOne.fma(s00, c00)).intoArray(scratch, SCORES);
    EXACT.cast(one.fma(s00, c00)).intoArray(scratch, SCORES + WIDTH);
    EXACT.cast(minusOne.fma(s10, c10)).intoArray(scratch, SCORES + 2 * WIDTH);
    EXACT.cast(one.fma(s10, c10)).intoArray(scratch, SCORES + 3 * WIDTH);
    EXACT.cast(minusOne.fma(s20, c20)).intoArray(scratch, SCORES + 4 * WIDTH);
    EXACT.cast(one.fma(s20, c20)).intoArray(scratch, SCORES + 5 * WIDTH);
    EXACT.cast(minusOne.fma(s30, c30)).intoArray(scratch, SCORES + 6 * WIDTH);
    EXACT.cast(one.fma(s30, c30)).intoArray(scratch, SCORES + 7 * WIDTH);
    if (WIDE) {
      EXACT.cast(minusOne.fma(s01, c01)).intoArray(scratch, SCORES + LANES);
      EXACT.cast(one.fma(s01, c01)).intoArray(scratch, SCORES + WIDTH + LANES);
      EXACT.cast(minusOne.fma(s11, c11)).intoArray(scratch, SCORES + 2 * WIDTH + LANES);
      EXACT.cast(one.fma(s11, c11)).intoArray(scratch, SCORES + 3 * WIDTH + LANES);
      EXACT.cast(minusOne.fma(s21, c21)).intoArray(scratch, SCORES + 4 * WIDTH + LANES);
      EXACT.cast(one.fma(s21, c21)).intoArray(scratch, SCORES + 5 * WIDTH + LANES);
      EXACT.cast(minusOne.fma(s31, c31)).intoArray(scratch, SCORES + 6 * WIDTH + LANES);
      EXACT.cast(one.fma(s31, c31)).intoArray(scratch, SCORES + 7 * WIDTH + LANES);
    }
  }

  /** Lowers the least scores by the windows just inverted, whose energies start at {@code e}. */
  static void lower(float[] scratch, float[] energies, int e, float[] least, int leastAt) {
    FloatVector zero = FloatVector.zero(FLOATS);
    for (int lane = 0; lane < WIDTH; lane += LANES) {
      FloatVector lowest = fromArray(FLOATS, least, leastAt + lane);
      // Comparing is faster than min, but drops NaN. Times zero, any score but NaN adds nothing.
      FloatVector spoilt = zero;
      for (int window = 0; window < 2 * PAIRS; window++) {
        FloatVector products = fromArray(FLOATS, scratch, SCORES + window * WIDTH + lane);
        FloatVector score = products.add(broadcast(FLOATS, energies[e + window]));
        lowest = lowest.blend(score, score.lt(lowest));
        spoilt = products.fma(zero, spoilt);
      }
      EXACT.cast(broadcast(FLOATS, 1f).fma(spoilt, lowest)).intoArray(least, leastAt + lane);
    }
  }
}
