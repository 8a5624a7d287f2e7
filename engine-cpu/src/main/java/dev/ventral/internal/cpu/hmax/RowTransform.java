package dev.ventral.internal.cpu.hmax;

import static dev.ventral.internal.cpu.hmax.RowTile.FREQUENCIES;
import static dev.ventral.internal.cpu.hmax.RowTile.PERIOD;

import dev.ventral.internal.cpu.core.Arithmetic;
import java.util.Arrays;

/** The Fourier transform of short rows of cells, as a plain product: it is a small share of S2. */
record RowTransform(Arithmetic arithmetic, int channels) {
  /** im − re, −im − re and re: the factors that {@link SpectralLoops#multiply} needs. */
  static final int PARTS = 3;

  /** Half positions, from a period before a tile's middle to a period after it. */
  private static final int POSITIONS = 4 * PERIOD;

  private static final float[] FORWARD = forwardWaves();

  /** Transforms one channel of a run of cells, the first of which lies at {@code position}. */
  void apply(float[] cells, int at, int count, double position, float[] spectrum) {
    Arrays.fill(spectrum, 0);
    for (int i = 0; i < count; i++) {
      int halves = (int) (2 * (PERIOD + position + i));
      int wave = halves * spectrum.length;
      arithmetic.addScaled(cells[at + i * channels], FORWARD, wave, spectrum, 0, spectrum.length);
    }
  }

  private static float[] forwardWaves() {
    float[] waves = new float[POSITIONS * FREQUENCIES * PARTS];
    for (int i = 0; i < POSITIONS * FREQUENCIES; i++) {
      int halves = i / FREQUENCIES;
      double angle = -RowTile.angle(i % FREQUENCIES, halves / 2.0 - PERIOD);
      waves[i * PARTS] = (float) (Math.sin(angle) - Math.cos(angle));
      waves[i * PARTS + 1] = (float) (-Math.sin(angle) - Math.cos(angle));
      waves[i * PARTS + 2] = (float) Math.cos(angle);
    }
    return waves;
  }
}
