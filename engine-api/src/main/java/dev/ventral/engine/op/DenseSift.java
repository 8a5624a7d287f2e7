package dev.ventral.engine.op;

import dev.ventral.engine.Op;
import dev.ventral.engine.Shape;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Upright SIFT descriptors of the patches on a grid wholly inside a gray image.
 *
 * <p>{@code [h, w, 1]} gives {@code [down, across, 128]}: 4 × 4 cells of c = side / 4 pixels, row
 * by row, with 8 orientations innermost.
 *
 * <ol>
 *   <li>Smooth both axes with {@link #smoothing()}, repeating the edge.
 *   <li>Take central differences, one-sided at the edges.
 *   <li>Split each gradient's magnitude linearly between the two nearest bins; bin b lies at
 *       atan2(dy, dx) = 2πb / 8, with y downwards.
 *   <li>Add it to each cell, weighted along each axis by {@link #cellWeight}.
 *   <li>Normalise, clip at {@link #CLIP} and normalise again; or give zeros, if the norm was at
 *       most {@link #flatNorm()}.
 * </ol>
 *
 * @param side of a patch in pixels, from 4 to 128
 * @param stride between patches in pixels
 */
public record DenseSift(int side, int stride) implements Op {
  /** The cells along each side of a patch. */
  public static final int CELLS = 4;

  /** The orientation bins of each cell. */
  public static final int BINS = 8;

  /** The values in one descriptor. */
  public static final int LENGTH = CELLS * CELLS * BINS;

  /** The largest value after the first normalisation. */
  public static final float CLIP = 0.2f;

  /** Checks the geometry. */
  public DenseSift {
    if (side < CELLS || side > 128 || stride < 1) {
      throw new IllegalArgumentException(
          "SIFT takes a side of 4 to 128 and a stride of at least 1, not %d and %d"
              .formatted(side, stride));
    }
  }

  /** Returns the taps of a Gaussian of variance (c / 6)² − ¼, cut at 4σ; one tap if that is ≤ 0. */
  public float[] smoothing() {
    double variance = Math.pow(cellSide() / 6, 2) - 0.25;
    if (variance <= 0) {
      return new float[] {1};
    }
    int radius = (int) Math.ceil(4 * Math.sqrt(variance));
    double[] bell =
        IntStream.rangeClosed(-radius, radius)
            .mapToDouble(x -> Math.exp(-x * x / (2 * variance)))
            .toArray();
    double sum = Arrays.stream(bell).sum();
    float[] taps = new float[bell.length];
    for (int tap = 0; tap < taps.length; tap++) {
      taps[tap] = (float) (bell[tap] / sum);
    }
    return taps;
  }

  /** Returns the weight, along one axis, of a patch's pixel in a cell: a tent under a Gaussian. */
  public double cellWeight(int cell, int pixel) {
    double t = pixel + 0.5;
    double tent = Math.max(0, 1 - Math.abs(t / cellSide() - (cell + 0.5)));
    return tent * Math.exp(-2 * Math.pow(t / side - 0.5, 2));
  }

  /** Returns the raw norm at or below which a patch counts as flat: c² / 1000. */
  public double flatNorm() {
    return 1e-3 * cellSide() * cellSide();
  }

  @Override
  public List<Shape> outputShapes(List<Shape> inputs) {
    return List.of(
        Window.of(side, stride).over(Checks.grayImage(this, inputs)).withColumns(LENGTH));
  }

  private double cellSide() {
    return (double) side / CELLS;
  }
}
