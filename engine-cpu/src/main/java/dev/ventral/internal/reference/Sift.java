package dev.ventral.internal.reference;

import dev.ventral.engine.Array;
import dev.ventral.engine.op.DenseSift;
import java.util.Arrays;
import java.util.List;

/** Dense SIFT, one patch at a time. */
final class Sift {
  private Sift() {}

  static void describe(DenseSift op, List<Array> inputs, Array output) {
    if (output.shape().size() == 0) {
      return;
    }
    Array input = inputs.get(0);
    double[][] pixels =
        Vectors.rows(input.reshape(input.shape().extent(0), input.shape().extent(1)));
    double[][] image =
        smoothAndTranspose(smoothAndTranspose(pixels, op.smoothing()), op.smoothing());
    double[][] weights = new double[DenseSift.CELLS][op.side()];
    for (int cell = 0; cell < DenseSift.CELLS; cell++) {
      for (int pixel = 0; pixel < op.side(); pixel++) {
        weights[cell][pixel] = op.cellWeight(cell, pixel);
      }
    }
    int across = output.shape().extent(1);
    for (int index = 0; index < output.shape().rows(); index++) {
      double[] raw =
          histograms(image, weights, index / across * op.stride(), index % across * op.stride());
      if (Vectors.norm(raw) > op.flatNorm()) {
        double[] clipped =
            Arrays.stream(Vectors.unit(raw)).map(x -> Math.min(x, DenseSift.CLIP)).toArray();
        Vectors.store(Vectors.unit(clipped), output, index);
      }
    }
  }

  private static double[] histograms(double[][] image, double[][] weights, int top, int left) {
    double[] raw = new double[DenseSift.LENGTH];
    int side = weights[0].length;
    for (int y = top; y < top + side; y++) {
      for (int x = left; x < left + side; x++) {
        int above = Math.max(y - 1, 0);
        int below = Math.min(y + 1, image.length - 1);
        int before = Math.max(x - 1, 0);
        int after = Math.min(x + 1, image[y].length - 1);
        double dy = (image[below][x] - image[above][x]) / (below - above);
        double dx = (image[y][after] - image[y][before]) / (after - before);
        double magnitude = Math.sqrt(dx * dx + dy * dy);
        double angle = Math.atan2(dy, dx) / (2 * Math.PI) * DenseSift.BINS;
        int bin = (int) Math.floor(angle);
        for (int cell = 0; cell < DenseSift.CELLS * DenseSift.CELLS; cell++) {
          double vote =
              magnitude
                  * weights[cell / DenseSift.CELLS][y - top]
                  * weights[cell % DenseSift.CELLS][x - left];
          raw[cell * DenseSift.BINS + Math.floorMod(bin, DenseSift.BINS)] +=
              vote * (bin + 1 - angle);
          raw[cell * DenseSift.BINS + Math.floorMod(bin + 1, DenseSift.BINS)] +=
              vote * (angle - bin);
        }
      }
    }
    return raw;
  }

  private static double[][] smoothAndTranspose(double[][] image, float[] taps) {
    int width = image[0].length;
    double[][] smoothed = new double[width][image.length];
    for (int y = 0; y < image.length; y++) {
      for (int x = 0; x < width; x++) {
        for (int tap = 0; tap < taps.length; tap++) {
          int source = Math.max(0, Math.min(x + tap - taps.length / 2, width - 1));
          smoothed[x][y] += taps[tap] * image[y][source];
        }
      }
    }
    return smoothed;
  }
}
