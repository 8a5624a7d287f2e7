package dev.ventral.internal.reference;

import dev.ventral.engine.Array;
import dev.ventral.engine.op.Reduction;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Arithmetic on short float64 vectors. */
final class Vectors {
  private Vectors() {}

  static double[] row(Array matrix, int row) {
    double[] vector = new double[matrix.shape().columns()];
    Arrays.setAll(vector, column -> matrix.get(row, column));
    return vector;
  }

  static double[][] rows(Array matrix) {
    return IntStream.range(0, matrix.shape().rows())
        .mapToObj(row -> row(matrix, row))
        .toArray(double[][]::new);
  }

  static void store(double[] vector, Array matrix, int row) {
    for (int column = 0; column < vector.length; column++) {
      matrix.data()[row * vector.length + column] = (float) vector[column];
    }
  }

  static double dot(double[] x, double[] y) {
    double sum = 0;
    for (int i = 0; i < x.length; i++) {
      sum += x[i] * y[i];
    }
    return sum;
  }

  /** Returns the inner product of a vector with each row. */
  static double[] dots(double[][] rows, double[] vector) {
    return Stream.of(rows).mapToDouble(row -> dot(row, vector)).toArray();
  }

  static double norm(double[] x) {
    return Math.sqrt(dot(x, x));
  }

  static double[] unit(double[] x) {
    double norm = norm(x);
    return norm == 0 ? x : Arrays.stream(x).map(value -> value / norm).toArray();
  }

  static double identity(Reduction reduction) {
    return switch (reduction) {
      case SUM -> 0;
      case MAX -> Double.NEGATIVE_INFINITY;
      case MIN -> Double.POSITIVE_INFINITY;
    };
  }

  static double combine(Reduction reduction, double x, double y) {
    return switch (reduction) {
      case SUM -> x + y;
      case MAX -> Math.max(x, y);
      case MIN -> Math.min(x, y);
    };
  }
}
