package dev.ventral.internal.cpu.hmax;

import dev.ventral.engine.Array;
import dev.ventral.engine.op.DenseSift;

/** The gradients of a smoothed gray image, each split between two orientation bins. */
final class Gradients {
  private static final float TAN_PI_OVER_8 = (float) Math.tan(Math.PI / 8);
  private static final float BINS_PER_RADIAN = (float) (DenseSift.BINS / (2 * Math.PI));

  /** In float64, since differences of smoothed pixels would lose digits on faint texture. */
  private final double[][] image;

  Gradients(Array gray, float[] taps) {
    int height = gray.shape().extent(0);
    int width = gray.shape().extent(1);
    int radius = taps.length / 2;
    double[][] across = new double[height][width];
    double[] padded = new double[width + 2 * radius];
    for (int y = 0; y < height; y++) {
      for (int x = 0; x < padded.length; x++) {
        padded[x] = gray.data()[y * width + clamp(x - radius, width)];
      }
      for (int tap = 0; tap < taps.length; tap++) {
        addScaled(taps[tap], padded, tap, across[y]);
      }
    }
    image = new double[height][width];
    for (int y = 0; y < height; y++) {
      for (int tap = 0; tap < taps.length; tap++) {
        addScaled(taps[tap], across[clamp(y + tap - radius, height)], 0, image[y]);
      }
    }
  }

  int width() {
    return image[0].length;
  }

  /** Gives each pixel of a row a bin, and the shares of its magnitude in that bin and the next. */
  void splitRow(int y, int[] bins, float[] shares) {
    int above = clamp(y - 1, image.length);
    int below = clamp(y + 1, image.length);
    for (int x = 0; x < bins.length; x++) {
      int before = clamp(x - 1, bins.length);
      int after = clamp(x + 1, bins.length);
      float dy = (float) (image[below][x] - image[above][x]) / (below - above);
      float dx = (float) (image[y][after] - image[y][before]) / (after - before);
      float magnitude = (float) Math.sqrt(dx * dx + dy * dy);
      float angle = magnitude > 0 ? angleInBins(dy, dx) : 0;
      int bin = (int) angle;
      bins[x] = bin & (DenseSift.BINS - 1);
      shares[2 * x] = magnitude * (bin + 1 - angle);
      shares[2 * x + 1] = magnitude * (angle - bin);
    }
  }

  /** Returns atan2 on a scale of 0 to 8, several times faster than {@link Math#atan2}. */
  private static float angleInBins(float y, float x) {
    float small = Math.min(Math.abs(x), Math.abs(y));
    float large = Math.max(Math.abs(x), Math.abs(y));
    // Less π/8 and then halved, the angle is at most 0.2, where four terms of the series suffice.
    float tangent = (small - TAN_PI_OVER_8 * large) / (large + TAN_PI_OVER_8 * small);
    float half = tangent / (1 + (float) Math.sqrt(1 + tangent * tangent));
    float square = half * half;
    float radians = 2 * half * (1 - square * (1 / 3f - square * (1 / 5f - square / 7)));
    float octant = Math.max(0.5f + radians * BINS_PER_RADIAN, 0);
    float quadrant = Math.abs(y) > Math.abs(x) ? 2 - octant : octant;
    float upper = x < 0 ? 4 - quadrant : quadrant;
    return y < 0 ? 8 - upper : upper;
  }

  private static int clamp(int index, int extent) {
    return Math.max(0, Math.min(index, extent - 1));
  }

  private static void addScaled(double weight, double[] x, int at, double[] y) {
    for (int i = 0; i < y.length; i++) {
      y[i] += weight * x[at + i];
    }
  }
}
