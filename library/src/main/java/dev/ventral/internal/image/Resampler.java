package dev.ventral.internal.image;

import java.util.Arrays;

/**
 * Bicubic resampling (Keys 1981, a = -0.5), with the kernel widened when shrinking so that it
 * antialiases, and renormalised where it overhangs an edge.
 *
 * <p>Rows are combined first. That pass runs along whole rows, which the JIT vectorises, and it
 * reads each source row once, so a photograph is never held as floats.
 */
public final class Resampler {
  /** Rows are added four at a time, which saves three of every four passes over the sums. */
  private static final int BLOCK = 4;

  private Resampler() {}

  /** Returns interleaved values, {@code height} x {@code width} x {@code channels}, in [0, 1]. */
  public static float[] resample(Pixels source, int height, int width, int channels) {

    Taps across = new Taps(source.width(), width);
    Taps down = new Taps(source.height(), height);
    float[] row = new float[source.width() * source.channels()];
    float[] out = new float[height * width * channels];
    if (height == source.height()) {
      for (int y = 0; y < height; y++) {
        source.rows().read(0, y, source.width(), row);
        finishRow(source, row, across, channels, out, y * width * channels);
      }
      return out;
    }
    float[][] block = {row, row.clone(), row.clone(), row.clone()};
    float[][] sums = new float[down.overlap()][row.length];
    int unfinished = 0;
    for (int top = 0; top < source.height(); top += BLOCK) {
      int y = Math.min(top + BLOCK, source.height()) - 1;
      for (int k = 0; top + k <= y; k++) {
        source.rows().read(0, top + k, source.width(), block[k]);
      }
      for (int i = unfinished; i < height && down.first[i] <= y; i++) {
        accumulate(down, i, top, block, sums[i % sums.length]);
      }
      for (; unfinished < height && down.last(unfinished) <= y; unfinished++) {
        float[] sum = sums[unfinished % sums.length];
        finishRow(source, sum, across, channels, out, unfinished * width * channels);
        Arrays.fill(sum, 0);
      }
    }
    return out;
  }

  /** Takes a row of the source's width and channels to those of the output, and clips it. */
  private static void finishRow(
      Pixels source, float[] row, Taps across, int channels, float[] out, int at) {
    int width = across.first.length;
    if (channels < source.channels()) {
      toGray(row, source.width());
    }
    if (width == source.width() && channels <= source.channels()) {
      for (int i = 0; i < width * channels; i++) {
        out[at + i] = clip(row[i]);
      }
    } else if (channels == 3 && source.channels() == 3) {
      combineRgb(row, across, out, at);
    } else {
      combineGray(row, across, out, at, channels);
    }
  }

  /** 0.299 R + 0.587 G + 0.114 B, arranged so that a gray pixel keeps its exact value. */
  private static void toGray(float[] row, int width) {
    for (int x = 0; x < width; x++) {
      float green = row[3 * x + 1];
      row[x] = green + 0.299f * (row[3 * x] - green) + 0.114f * (row[3 * x + 2] - green);
    }
  }

  private static void accumulate(Taps taps, int output, int top, float[][] block, float[] sum) {
    float w0 = taps.weight(output, top);
    float w1 = taps.weight(output, top + 1);
    float w2 = taps.weight(output, top + 2);
    float w3 = taps.weight(output, top + 3);
    float[] r0 = block[0];
    float[] r1 = block[1];
    float[] r2 = block[2];
    float[] r3 = block[3];
    for (int i = 0; i < sum.length; i++) {
      sum[i] += (w0 * r0[i] + w1 * r1[i]) + (w2 * r2[i] + w3 * r3[i]);
    }
  }

  private static void combineGray(float[] row, Taps taps, float[] out, int at, int copies) {
    for (int x = 0; x < taps.first.length; x++) {
      float[] weights = taps.weights[x];
      int first = taps.first[x];
      float sum = 0;
      for (int k = 0; k < weights.length; k++) {
        sum += weights[k] * row[first + k];
      }
      for (int copy = 0; copy < copies; copy++) {
        out[at++] = clip(sum);
      }
    }
  }

  private static void combineRgb(float[] row, Taps taps, float[] out, int at) {
    for (int x = 0; x < taps.first.length; x++) {
      int from = 3 * taps.first[x];
      float red = 0;
      float green = 0;
      float blue = 0;
      for (float weight : taps.weights[x]) {
        red += weight * row[from++];
        green += weight * row[from++];
        blue += weight * row[from++];
      }
      out[at++] = clip(red);
      out[at++] = clip(green);
      out[at++] = clip(blue);
    }
  }

  /** Clips to [0, 1], and takes NaN to 0. */
  static float clip(float value) {
    return value > 1 ? 1 : value > 0 ? value : 0;
  }

  /** For each output position along one axis, the run of inputs that it weighs. */
  private static final class Taps {
    final int[] first;
    final float[][] weights;

    Taps(int from, int to) {
      first = new int[to];
      weights = new float[to][];
      double scale = (double) from / to;
      double stretch = Math.max(scale, 1);
      double support = from == to ? 0.5 : 2 * stretch;
      for (int i = 0; i < to; i++) {
        double centre = (i + 0.5) * scale;
        first[i] = Math.max(0, (int) (centre - support + 0.5));
        double[] raw = new double[Math.min(from, (int) (centre + support + 0.5)) - first[i]];
        double total = 0;
        for (int k = 0; k < raw.length; k++) {
          raw[k] = cubic(Math.abs(first[i] + k + 0.5 - centre) / stretch);
          total += raw[k];
        }
        weights[i] = new float[raw.length];
        for (int k = 0; k < raw.length; k++) {
          weights[i][k] = (float) (raw[k] / total);
        }
      }
    }

    float weight(int output, int input) {
      return input < first[output] || input > last(output)
          ? 0
          : weights[output][input - first[output]];
    }

    int last(int output) {
      return first[output] + weights[output].length - 1;
    }

    /** Returns the most outputs that share one block of inputs. */
    int overlap() {
      int most = 0;
      int oldest = 0;
      for (int i = 0; i < first.length; i++) {
        while (last(oldest) <= first[i] - BLOCK) {
          oldest++;
        }
        most = Math.max(most, i - oldest + 1);
      }
      return most;
    }

    private static double cubic(double x) {
      return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : x < 2 ? ((-0.5 * x + 2.5) * x - 4) * x + 2 : 0;
    }
  }
}
