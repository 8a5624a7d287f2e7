package dev.ventral.internal.classify;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.MatMul;
import dev.ventral.internal.linalg.Matrix;
import dev.ventral.internal.linalg.Standardiser;
import dev.ventral.job.Job;
import dev.ventral.layer.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The inner products, over one feature, of some vectors with the training vectors. Every kernel
 * follows from them.
 *
 * @param dots {@code [vectors, training vectors]}
 * @param squares {@code [1, vectors]}: the squared norm of each vector
 * @param length the feature's number of elements
 */
public record Products(Array dots, Array squares, int length) {
  private static final int BLOCK_VALUES = 1 << 21;

  /**
   * Multiplies standardised rows by the first {@code training} of them, a few columns at a time.
   *
   * @param lengths those of the features that fill a row
   */
  public static List<Products> of(
      Job job,
      Engine engine,
      Rows rows,
      int training,
      Standardiser standardiser,
      List<Integer> lengths) {
    int width = Math.max(BLOCK_VALUES / rows.count(), 512);
    List<Products> features = new ArrayList<>();
    int start = 0;
    for (int length : lengths) {
      Products sum =
          new Products(
              Array.zeros(Shape.of(rows.count(), training)),
              Array.zeros(Shape.of(1, rows.count())),
              length);
      for (int from = start; from < start + length; from += width) {
        job.checkCancelled();
        Array block = rows.block(0, rows.count(), from, Math.min(from + width, start + length));
        standardiser.apply(block, from);
        try (Scope scope = engine.newScope()) {
          Tensor all = scope.upload(block);
          Tensor first = training == rows.count() ? all : scope.upload(block.rows(0, training));
          add(scope.apply(MatMul.ROWS_BY_ROWS.exactly(), all, first).read(0), sum.dots);
        }
        add(squaresOf(block), sum.squares);
      }
      features.add(sum);
      start += length;
    }
    return features;
  }

  /** Returns the products over several features taken as one. */
  static Products joined(List<Products> features) {
    Products first = features.get(0);
    if (features.size() == 1) {
      return first;
    }
    Products sum =
        new Products(
            Array.zeros(first.dots.shape()),
            Array.zeros(first.squares.shape()),
            features.stream().mapToInt(Products::length).sum());
    for (Products feature : features) {
      add(feature.dots, sum.dots);
      add(feature.squares, sum.squares);
    }
    return sum;
  }

  /** Returns the squared norm of each row, as {@code [1, rows]}. */
  static Array squaresOf(Array rows) {
    int width = rows.shape().columns();
    float[] values = rows.data();
    Matrix squares = Matrix.zeros(1, rows.shape().rows());
    for (int row = 0; row < squares.columns(); row++) {
      double sum = 0;
      for (int i = row * width; i < (row + 1) * width; i++) {
        sum += (double) values[i] * values[i];
      }
      squares.data()[row] = sum;
    }
    return squares.toArray();
  }

  /** Returns the products of the vectors from {@code from} up to but not including {@code to}. */
  public Products rows(int from, int to) {
    return new Products(
        dots.rows(from, to), Array.ofRows(Arrays.copyOfRange(squares.data(), from, to)), length);
  }

  int count() {
    return dots.shape().rows();
  }

  private static void add(Array term, Array sum) {
    float[] terms = term.data();
    float[] sums = sum.data();
    for (int i = 0; i < sums.length; i++) {
      sums[i] += terms[i];
    }
  }
}
