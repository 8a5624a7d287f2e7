package dev.ventral.internal.layer;

import dev.ventral.engine.Array;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Flatten;
import dev.ventral.layer.Parts;
import dev.ventral.layer.Rows;
import java.util.List;
import java.util.stream.Stream;

/** Moves feature vectors between a scope and the layers that compute on the host. */
public final class HostRows {
  private HostRows() {}

  /**
   * Returns for each image a new array of all the values of all the inputs.
   *
   * @param length that of the rows that the layer learned from
   */
  public static List<float[]> read(Scope scope, List<Parts> inputs, int length) {
    Tensor[] parts =
        inputs.stream().flatMap(input -> input.tensors().stream()).toArray(Tensor[]::new);
    try (Tensor joined = scope.apply(new Flatten(), parts)) {
      for (Shape shape : joined.shapes()) {
        if (shape.columns() != length) {
          throw new IllegalArgumentException(
              "was trained on features of length %d, not %d; use images of the training images' size"
                  .formatted(length, shape.columns()));
        }
      }
      return scope.read(joined).stream().map(row -> row.row(0)).toList();
    }
  }

  /** Returns a tensor of one row for each image. */
  public static Tensor upload(Scope scope, Stream<float[]> rows) {
    return scope.upload(rows.map(row -> Array.of(Shape.of(1, row.length), row)).toList());
  }

  /** Returns a new array of one whole row. */
  public static float[] row(Rows rows, int index) {
    return rows.block(index, index + 1, 0, rows.length()).data();
  }

  /** Returns a view of matrices as the parts of one set of rows. */
  public static Rows sideBySide(List<Array> parts) {
    List<Shape> shapes = parts.stream().map(Array::shape).toList();
    if (shapes.stream().map(Shape::rows).distinct().count() != 1) {
      throw new IllegalArgumentException(
          "features must all have one row for each sample, unlike " + shapes);
    }
    return new Rows() {
      @Override
      public int count() {
        return shapes.get(0).rows();
      }

      @Override
      public List<Integer> partLengths() {
        return shapes.stream().map(Shape::columns).toList();
      }

      @Override
      public void read(int row, int column, int length, float[] into, int offset) {
        int start = 0;
        for (Array part : parts) {
          int width = part.shape().columns();
          int from = Math.max(column, start);
          int to = Math.min(column + length, start + width);
          if (from < to) {
            System.arraycopy(
                part.data(), row * width + from - start, into, offset + from - column, to - from);
          }
          start += width;
        }
      }
    };
  }

  /** Returns a view of the rows with these numbers, in this order. */
  public static Rows select(Rows rows, int[] numbers) {
    return new Rows() {
      @Override
      public int count() {
        return numbers.length;
      }

      @Override
      public List<Integer> partLengths() {
        return rows.partLengths();
      }

      @Override
      public void read(int row, int column, int length, float[] into, int offset) {
        rows.read(numbers[row], column, length, into, offset);
      }
    };
  }
}
