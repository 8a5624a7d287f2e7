package dev.ventral.internal.cpu.hmax;

import dev.ventral.engine.Array;
import dev.ventral.internal.cpu.core.CpuResources;
import dev.ventral.internal.cpu.core.Rows;
import dev.ventral.internal.cpu.core.Sizes;
import java.util.Arrays;

/** A smoothed gray image, from which to read gradients. Close it to give its memory back. */
final class Gradients implements AutoCloseable {
  private final CpuResources cpu;
  private final PlainPolar polar;
  private final int height;
  private final int width;

  /** The width in whole panels, which is how rows are computed. */
  private final int padded;

  /** Has a border of one pixel, which continues the slope at each edge. */
  private final Rows image;

  Gradients(CpuResources cpu, PlainPolar polar, Array gray, float[] taps) {
    this.cpu = cpu;
    this.polar = polar;
    height = gray.shape().extent(0);
    width = gray.shape().extent(1);
    int panel = cpu.arithmetic().panelWidth();
    padded = Sizes.roundUp(width, panel);
    image = Rows.scratch(cpu.buffers(), height + 3, padded + panel).from(1, panel);
    Rows across = Rows.scratch(cpu.buffers(), height, padded);
    smoothAcross(gray.data(), taps, across);
    smoothDown(across, taps);
    cpu.buffers().give(across.data());
    continueSlopes();
  }

  /** Returns how long the arrays for {@link #readRow} must be. */
  int rowLength() {
    return padded;
  }

  /** Gives the gradient at each pixel of a row: its magnitude, and its angle from 0 to 8. */
  void readRow(int y, float[] magnitudes, float[] angles) {
    polar.gradients(image.from(y, 0), width, magnitudes, angles);
  }

  @Override
  public void close() {
    cpu.buffers().give(image.data());
  }

  private void smoothAcross(float[] pixels, float[] taps, Rows out) {
    int radius = taps.length / 2;
    float[] row = new float[padded + 2 * radius];
    int[] offsets = new int[taps.length];
    Arrays.setAll(offsets, tap -> tap);
    for (int y = 0; y < height; y++) {
      Arrays.fill(row, 0, radius, pixels[y * width]);
      System.arraycopy(pixels, y * width, row, radius, width);
      Arrays.fill(row, radius + width, row.length, pixels[(y + 1) * width - 1]);
      WeightedRuns.sum(cpu.arithmetic(), offsets, taps, row, out.from(y, 0), padded);
    }
  }

  private void smoothDown(Rows across, float[] taps) {
    int[] offsets = new int[taps.length];
    for (int y = 0; y < height; y++) {
      for (int tap = 0; tap < taps.length; tap++) {
        offsets[tap] = across.start(Math.max(0, Math.min(y + tap - taps.length / 2, height - 1)));
      }
      WeightedRuns.sum(cpu.arithmetic(), offsets, taps, across.data(), image.from(y, 0), padded);
    }
  }

  /** Makes the central difference at an edge equal to the one-sided one. */
  private void continueSlopes() {
    for (int y = 0; y < height; y++) {
      extrapolate(image.start(y), -1);
      extrapolate(image.start(y) + width - 1, 1);
    }
    for (int x = 0; x < width; x++) {
      extrapolate(image.start(0) + x, -image.stride());
      extrapolate(image.start(height - 1) + x, image.stride());
    }
  }

  private void extrapolate(int edge, int outwards) {
    float[] values = image.data();
    values[edge + outwards] = 2 * values[edge] - values[edge - outwards];
  }
}
