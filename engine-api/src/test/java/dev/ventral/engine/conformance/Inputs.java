package dev.ventral.engine.conformance;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.engine.SparseArray;
import dev.ventral.engine.op.Normalize;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;

/** Seeded arrays for the cases. */
final class Inputs {
  /** Sizes either side of vector, warp and block edges. */
  static final List<Integer> EDGES = List.of(1, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 65, 255, 257);

  private final Random random;

  Inputs(long seed) {
    random = new Random(seed);
  }

  Array gaussian(int... extents) {
    return filled(index -> random.nextGaussian(), extents);
  }

  /** Values from 0 to 1. */
  Array uniform(int... extents) {
    return filled(index -> random.nextDouble(), extents);
  }

  /** Whole numbers from −2 to 2, which tie often and add without rounding. */
  Array tied(int... extents) {
    return filled(index -> random.nextInt(5) - 2, extents);
  }

  /** Gaussian values in about this share of the places, and zeros in the rest. */
  Array scattered(double share, int... extents) {
    return filled(index -> random.nextDouble() < share ? random.nextGaussian() : 0, extents);
  }

  /** Pooled codes: sparse, never negative, and faint or empty along the top. */
  Array cells(double share, int height, int width, int channels) {
    Array cells = scattered(share, height, width, channels);
    return filled(
        index -> {
          int position = index / channels;
          boolean faint = position / width < height / 2 && position % width < 2 * width / 3;
          return position < width ? 0 : Math.abs(cells.data()[index]) * (faint ? 1e-3 : 0.2);
        },
        height,
        width,
        channels);
  }

  Array unitRows(int rows, int length) {
    Array matrix = gaussian(rows, length);
    return Runs.item(Runs.reference(), new Normalize(), matrix).get(0);
  }

  /** Waves, an edge and grain, from 0 to 1. */
  Array picture(int height, int width, int channels) {
    double phase = 6 * random.nextDouble();
    return filled(
        index -> {
          int y = index / channels / width;
          int x = index / channels % width;
          double waves =
              Math.sin(phase + 0.31 * x + index % channels) * Math.cos(0.23 * y - 0.1 * x);
          return 0.3 + 0.25 * waves + (x > y ? 0.3 : 0) + 0.15 * random.nextDouble();
        },
        height,
        width,
        channels);
  }

  /** A picture whose first columns all hold one value. */
  Array partlyFlat(int height, int width, int channels, int flatColumns, double value) {
    float[] picture = picture(height, width, channels).data();
    return filled(
        index -> index / channels % width < flatColumns ? value : picture[index],
        height,
        width,
        channels);
  }

  static Array filled(IntToDoubleFunction values, int... extents) {
    Array array = Array.zeros(Shape.of(extents));
    for (int index = 0; index < array.data().length; index++) {
      array.data()[index] = (float) values.applyAsDouble(index);
    }
    return array;
  }

  static Array scaled(Array array, double factor) {
    return filled(index -> factor * array.data()[index], array.shape().extents());
  }

  /** Returns a copy with NaN and both infinities at its start, middle and end. */
  static Array spoilt(Array array) {
    float[] data = array.data().clone();
    data[0] = Float.POSITIVE_INFINITY;
    data[data.length / 2] = Float.NaN;
    data[data.length - 1] = Float.NEGATIVE_INFINITY;
    return Array.of(array.shape(), data);
  }

  /** Uses the format's freedoms: columns out of order, and junk after the last row. */
  static SparseArray unorderedSparse(Array array) {
    SparseArray ordered = array.sparse();
    int[] starts = ordered.starts();
    int[] columns = new int[ordered.entries() + 1];
    float[] values = new float[ordered.entries() + 1];
    for (int row = 0; row < starts.length - 1; row++) {
      for (int entry = starts[row]; entry < starts[row + 1]; entry++) {
        int mirrored = starts[row] + starts[row + 1] - 1 - entry;
        columns[mirrored] = ordered.columns()[entry];
        values[mirrored] = ordered.values()[entry];
      }
    }
    values[ordered.entries()] = Float.NaN;
    return SparseArray.of(array.shape(), starts, columns, values);
  }
}
