package dev.ventral.engine;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A dense float32 array in row-major order.
 *
 * <p>Nothing is copied on the way in or out, so leave the values unchanged once an array has been
 * handed to an engine or an operation, or was read from one.
 */
public final class Array implements HostArray {
  private static final int MAX_SIZE = Integer.MAX_VALUE - 8;

  private final Shape shape;
  private final float[] data;

  private Array(Shape shape, float[] data) {
    this.shape = shape;
    this.data = data;
  }

  /** Wraps row-major values without copying them. */
  public static Array of(Shape shape, float[] data) {
    if (shape.size() != data.length) {
      throw new IllegalArgumentException(
          "shape %s needs %d values, not %d".formatted(shape, shape.size(), data.length));
    }
    return new Array(shape, data);
  }

  /** Copies rows of equal length into a matrix. */
  public static Array ofRows(float[]... rows) {
    int columns = rows.length == 0 ? 0 : rows[0].length;
    Array matrix = zeros(Shape.of(rows.length, columns));
    for (int row = 0; row < rows.length; row++) {
      if (rows[row].length != columns) {
        throw new IllegalArgumentException(
            "row %d has %d values but row 0 has %d; give rows of one length"
                .formatted(row, rows[row].length, columns));
      }
      System.arraycopy(rows[row], 0, matrix.data, row * columns, columns);
    }
    return matrix;
  }

  /** Returns a new array of zeros, for the caller to fill. */
  public static Array zeros(Shape shape) {
    if (shape.size() > MAX_SIZE) {
      throw new IllegalArgumentException(
          "shape %s has %d values but one array holds at most %d; split it into several"
              .formatted(shape, shape.size(), MAX_SIZE));
    }
    return new Array(shape, new float[(int) shape.size()]);
  }

  @Override
  public Shape shape() {
    return shape;
  }

  /** Returns the values themselves, not a copy. */
  public float[] data() {
    return data;
  }

  /** Returns one value, reading the array as a matrix. */
  public float get(int row, int column) {
    return data[row * shape.columns() + Objects.checkIndex(column, shape.columns())];
  }

  /** Returns a copy of one row. */
  public float[] row(int row) {
    return rows(row, row + 1).data;
  }

  /** Returns a copy of the rows from {@code from} up to but not including {@code to}. */
  public Array rows(int from, int to) {
    Objects.checkFromToIndex(from, to, shape.rows());
    int columns = shape.columns();
    return new Array(
        Shape.of(to - from, columns), Arrays.copyOfRange(data, from * columns, to * columns));
  }

  /** Returns the same values under another shape of the same size. */
  public Array reshape(int... extents) {
    return of(Shape.of(extents), data);
  }

  @Override
  public Array dense() {
    return this;
  }

  @Override
  public SparseArray sparse() {
    int count = 0;
    for (float value : data) {
      count += value != 0 ? 1 : 0;
    }
    int rows = shape.rows();
    int width = shape.columns();
    int[] starts = new int[rows + 1];
    int[] columns = new int[count];
    float[] values = new float[count];
    int next = 0;
    for (int row = 0; row < rows; row++) {
      for (int column = 0; column < width; column++) {
        float value = data[row * width + column];
        if (value != 0) {
          columns[next] = column;
          values[next++] = value;
        }
      }
      starts[row + 1] = next;
    }
    return SparseArray.of(shape, starts, columns, values);
  }

  @Override
  public long bytes() {
    return (long) Float.BYTES * data.length;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Array array
        && shape.equals(array.shape)
        && Arrays.equals(data, array.data);
  }

  @Override
  public int hashCode() {
    return 31 * shape.hashCode() + Arrays.hashCode(data);
  }

  @Override
  public String toString() {
    return "Array" + shape;
  }
}
