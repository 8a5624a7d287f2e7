package dev.ventral.layer;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import java.util.List;

/** Feature vectors, one row an image. They may be on disk and larger than memory. Thread-safe. */
public interface Rows {
  /** Returns the number of rows. */
  int count();

  /** Returns the length of each part of each input, in the order in which they fill a row. */
  List<Integer> partLengths();

  /** Returns the length of a row. */
  default int length() {
    return partLengths().stream().mapToInt(Integer::intValue).sum();
  }

  /** Copies {@code length} values of one row, starting at a column, into an array. */
  void read(int row, int column, int length, float[] into, int offset);

  /** Returns a block of rows and columns, each from its first up to but not including its last. */
  default Array block(int fromRow, int toRow, int fromColumn, int toColumn) {
    int width = toColumn - fromColumn;
    Array block = Array.zeros(Shape.of(toRow - fromRow, width));
    for (int row = fromRow; row < toRow; row++) {
      read(row, fromColumn, width, block.data(), (row - fromRow) * width);
    }
    return block;
  }

  /** Returns the rows of a matrix in memory, as one part. */
  static Rows of(Array matrix) {
    return new Rows() {
      @Override
      public int count() {
        return matrix.shape().rows();
      }

      @Override
      public List<Integer> partLengths() {
        return List.of(matrix.shape().columns());
      }

      @Override
      public void read(int row, int column, int length, float[] into, int offset) {
        System.arraycopy(
            matrix.data(), row * matrix.shape().columns() + column, into, offset, length);
      }
    };
  }
}
