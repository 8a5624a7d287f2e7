package dev.ventral.internal.cpu.core;

import dev.ventral.engine.Array;

/**
 * Rows of a matrix inside an array.
 *
 * @param at where the first row starts
 * @param stride from the start of one row to that of the next
 */
@SuppressWarnings("ArrayRecordComponent") // Rows are equal only if they are the same memory.
public record Rows(float[] data, int at, int stride) {
  /**
   * The index at which an array meets a cache line, after its header of 16 bytes, if it starts on
   * one. All do under {@code -XX:ObjectAlignmentInBytes=64}, and large ones do under G1.
   */
  public static final int ALIGNED = 12;

  /** Returns the rows of an array, read as a matrix. */
  public static Rows of(Array matrix) {
    return new Rows(matrix.data(), 0, matrix.shape().columns());
  }

  /** Returns rows of zeros. */
  public static Rows zeros(int rows, int stride) {
    return new Rows(new float[length(rows, stride)], ALIGNED, stride);
  }

  /** Returns rows with arbitrary contents, whose {@link #data} should go back to the buffers. */
  public static Rows scratch(Buffers buffers, int rows, int stride) {
    return new Rows(buffers.take(length(rows, stride)), ALIGNED, stride);
  }

  /** Returns where a row starts. */
  public int start(int row) {
    return at + row * stride;
  }

  /** Returns the part of the matrix whose top left is at this row and column. */
  public Rows from(int row, int column) {
    return new Rows(data, start(row) + column, stride);
  }

  /** Returns the first row, and every {@code step}-th after it. */
  public Rows every(int step) {
    return new Rows(data, at, step * stride);
  }

  /** Copies a block from the top left of this matrix to that of another. */
  public void copyTo(Rows target, int rows, int columns) {
    for (int row = 0; row < rows; row++) {
      System.arraycopy(data, start(row), target.data, target.start(row), columns);
    }
  }

  /** Copies a block of {@code rows} × {@code columns}, so that its rows become columns. */
  public void transposeTo(Rows target, int rows, int columns) {
    float[] out = target.data;
    int row = 0;
    for (; row + 4 <= rows; row += 4) {
      int first = start(row);
      for (int column = 0; column < columns; column++) {
        int to = target.start(column) + row;
        out[to] = data[first + column];
        out[to + 1] = data[first + stride + column];
        out[to + 2] = data[first + 2 * stride + column];
        out[to + 3] = data[first + 3 * stride + column];
      }
    }
    for (; row < rows; row++) {
      for (int column = 0; column < columns; column++) {
        out[target.start(column) + row] = data[start(row) + column];
      }
    }
  }

  /**
   * Copies a block of this matrix, or of its transpose. The block's place and size are given after
   * any transposition.
   */
  void copyBlock(boolean transposed, int top, int first, int height, int breadth, Rows target) {
    if (transposed) {
      from(first, top).transposeTo(target, breadth, height);
    } else {
      from(top, first).copyTo(target, height, breadth);
    }
  }

  private static int length(int rows, int stride) {
    long length = ALIGNED + (long) rows * stride;
    if (length > Integer.MAX_VALUE - 8) {
      throw new IllegalArgumentException(
          "%d rows of %d values do not fit in one array; use fewer or shorter atoms"
              .formatted(rows, stride));
    }
    return (int) length;
  }
}
