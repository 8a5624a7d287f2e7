package dev.ventral.internal.cpu.hmax;

import static dev.ventral.internal.cpu.core.Simd.FLOATS;
import static dev.ventral.internal.cpu.core.Simd.LANES;
import static dev.ventral.internal.cpu.core.Simd.WIDE;
import static dev.ventral.internal.cpu.hmax.RowTile.FREQUENCIES;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;

import jdk.incubator.vector.FloatVector;

/** The two micro-kernels of {@link SpectralSearch}, with one prototype in each lane. */
final class SpectralLoops {
  /** The prototypes of a panel: two vectors, or one where registers are few. */
  static final int WIDTH = (WIDE ? 2 : 1) * LANES;

  /** The rows of windows that {@link #multiply} computes. */
  static final int ROWS = 3;

  /** The pairs of windows that {@link #lower} scores. */
  static final int PAIRS = 4;

  /** The products of one row of windows: for each frequency, real parts and then imaginary ones. */
  static final int PRODUCT_ROW = FREQUENCIES * 2 * WIDTH;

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
   * <p>A product takes three multiplications: with a = Σ re·re′, b = Σ im·im′ and c = Σ (re +
   * im)(re′ + im′), it is a − b + (c − a − b)i. Sum {@code aRV} is that of row R and vector V.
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
    int at1 = at + stride;
    int at2 = at1 + stride;
    for (int d = 0; d < depth; d++) {
      int p = panelAt + d * 2 * WIDTH;
      FloatVector re0 = fromArray(FLOATS, panel, p);
      FloatVector re1 = WIDE ? fromArray(FLOATS, panel, p + LANES) : zero;
      FloatVector im0 = fromArray(FLOATS, panel, p + WIDTH);
      FloatVector im1 = WIDE ? fromArray(FLOATS, panel, p + WIDTH + LANES) : zero;
      FloatVector sum0 = re0.add(im0);
      FloatVector sum1 = WIDE ? re1.add(im1) : zero;
      FloatVector x = broadcast(FLOATS, map[at + 3 * d]);
      a00 = x.fma(re0, a00);
      a01 = WIDE ? x.fma(re1, a01) : zero;
      x = broadcast(FLOATS, map[at + 3 * d + 1]);
      b00 = x.fma(im0, b00);
      b01 = WIDE ? x.fma(im1, b01) : zero;
      x = broadcast(FLOATS, map[at + 3 * d + 2]);
      c00 = x.fma(sum0, c00);
      c01 = WIDE ? x.fma(sum1, c01) : zero;
      x = broadcast(FLOATS, map[at1 + 3 * d]);
      a10 = x.fma(re0, a10);
      a11 = WIDE ? x.fma(re1, a11) : zero;
      x = broadcast(FLOATS, map[at1 + 3 * d + 1]);
      b10 = x.fma(im0, b10);
      b11 = WIDE ? x.fma(im1, b11) : zero;
      x = broadcast(FLOATS, map[at1 + 3 * d + 2]);
      c10 = x.fma(sum0, c10);
      c11 = WIDE ? x.fma(sum1, c11) : zero;
      x = broadcast(FLOATS, map[at2 + 3 * d]);
      a20 = x.fma(re0, a20);
      a21 = WIDE ? x.fma(re1, a21) : zero;
      x = broadcast(FLOATS, map[at2 + 3 * d + 1]);
      b20 = x.fma(im0, b20);
      b21 = WIDE ? x.fma(im1, b21) : zero;
      x = broadcast(FLOATS, map[at2 + 3 * d + 2]);
      c20 = x.fma(sum0, c20);
      c21 = WIDE ? x.fma(sum1, c21) : zero;
    }
    a00.sub(b00).intoArray(out, outAt);
    c00.sub(a00).sub(b00).intoArray(out, outAt + WIDTH);
    a10.sub(b10).intoArray(out, outAt + PRODUCT_ROW);
    c10.sub(a10).sub(b10).intoArray(out, outAt + PRODUCT_ROW + WIDTH);
    a20.sub(b20).intoArray(out, outAt + 2 * PRODUCT_ROW);
    c20.sub(a20).sub(b20).intoArray(out, outAt + 2 * PRODUCT_ROW + WIDTH);
    if (WIDE) {
      a01.sub(b01).intoArray(out, outAt + LANES);
      c01.sub(a01).sub(b01).intoArray(out, outAt + WIDTH + LANES);
      a11.sub(b11).intoArray(out, outAt + PRODUCT_ROW + LANES);
      c11.sub(a11).sub(b11).intoArray(out, outAt + PRODUCT_ROW + WIDTH + LANES);
      a21.sub(b21).intoArray(out, outAt + 2 * PRODUCT_ROW + LANES);
      c21.sub(a21).sub(b21).intoArray(out, outAt + 2 * PRODUCT_ROW + WIDTH + LANES);
    }
  }

  /**
   * Inverts one row's products for four pairs of windows, and lowers the least scores by them.
   *
   * <p>Pair j lies j + ½ either side of the middle, so its windows share a cosine sum {@code cJV}
   * and a sine sum {@code sJV}. From {@code e} on, each pair has the energy of its right window and
   * then that of its left.
   */
  static void lower(
      float[] products,
      int at,
      int firstPair,
      float[] energies,
      int e,
      float[] least,
      int leastAt) {
    FloatVector zero = FloatVector.zero(FLOATS);
    FloatVector c00 = zero, s00 = zero, c01 = zero, s01 = zero;
    FloatVector c10 = zero, s10 = zero, c11 = zero, s11 = zero;
    FloatVector c20 = zero, s20 = zero, c21 = zero, s21 = zero;
    FloatVector c30 = zero, s30 = zero, c31 = zero, s31 = zero;
    for (int k = 0; k < FREQUENCIES; k++) {
      int p = at + k * 2 * WIDTH;
      int wave = 2 * (firstPair * FREQUENCIES + k * PAIRS);
      FloatVector re0 = fromArray(FLOATS, products, p);
      FloatVector re1 = WIDE ? fromArray(FLOATS, products, p + LANES) : zero;
      FloatVector im0 = fromArray(FLOATS, products, p + WIDTH);
      FloatVector im1 = WIDE ? fromArray(FLOATS, products, p + WIDTH + LANES) : zero;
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
    FloatVector least0 = fromArray(FLOATS, least, leastAt);
    least0 = c00.sub(s00).add(energies[e]).min(c00.add(s00).add(energies[e + 1])).min(least0);
    least0 = c10.sub(s10).add(energies[e + 2]).min(c10.add(s10).add(energies[e + 3])).min(least0);
    least0 = c20.sub(s20).add(energies[e + 4]).min(c20.add(s20).add(energies[e + 5])).min(least0);
    least0 = c30.sub(s30).add(energies[e + 6]).min(c30.add(s30).add(energies[e + 7])).min(least0);
    least0.intoArray(least, leastAt);
    if (WIDE) {
      FloatVector least1 = fromArray(FLOATS, least, leastAt + LANES);
      least1 = c01.sub(s01).add(energies[e]).min(c01.add(s01).add(energies[e + 1])).min(least1);
      least1 = c11.sub(s11).add(energies[e + 2]).min(c11.add(s11).add(energies[e + 3])).min(least1);
      least1 = c21.sub(s21).add(energies[e + 4]).min(c21.add(s21).add(energies[e + 5])).min(least1);
      least1 = c31.sub(s31).add(energies[e + 6]).min(c31.add(s31).add(energies[e + 7])).min(least1);
      least1.intoArray(least, leastAt + LANES);
    }
  }
}
