package dev.ventral.internal.linalg;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import java.util.Arrays;

/** A dense float64 matrix in row-major order. Nothing is copied on the way in or out. */
public final class Matrix {
  private final int rows;
  private final int columns;
  private final double[] data;

  /** Wraps row-major values. */
  public Matrix(int rows, int columns, double[] data) {
    if ((long) rows * columns != data.length) {
      throw new IllegalArgumentException(
          "%d values do not fill %d rows of %d".formatted(data.length, rows, columns));
    }
    this.rows = rows;
    this.columns = columns;
    this.data = data;
  }

  /** Returns a matrix of zeros, for the caller to fill. */
  public static Matrix zeros(int rows, int columns) {
    return new Matrix(rows, columns, new double[Math.multiplyExact(rows, columns)]);
  }

  /** Copies a float32 array, read as a matrix. */
  public static Matrix of(Array array) {
    Matrix matrix = zeros(array.shape().rows(), array.shape().columns());
    Arrays.setAll(matrix.data, i -> array.data()[i]);
    return matrix;
  }

  public int rows() {
    return rows;
  }

  public int columns() {
    return columns;
  }

  public double[] data() {
    return data;
  }

  public double get(int row, int column) {
    return data[row * columns + column];
  }

  /** Returns a copy of one row. */
  public double[] row(int row) {
    return Arrays.copyOfRange(data, row * columns, (row + 1) * columns);
  }

  /** Returns the sum of the rows, each times its weight: the transpose times a column vector. */
  public double[] combineRows(double[] weights) {
    double[] sum = new double[columns];
    for (int row = 0; row < rows; row++) {
      for (int column = 0; column < columns; column++) {
        sum[column] += weights[row] * data[row * columns + column];
      }
    }
    return sum;
  }

  /** Returns the values rounded to float32. */
  public Array toArray() {
    Array array = Array.zeros(Shape.of(rows, columns));
    for (int i = 0; i < data.length; i++) {
      array.data()[i] = (float) data[i];
    }
    return array;
  }
}
