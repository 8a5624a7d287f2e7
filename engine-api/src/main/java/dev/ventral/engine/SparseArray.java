package dev.ventral.engine;

/**
 * A float32 array in compressed sparse row form, whose columns are its last axis.
 *
 * <p>Row {@code r} holds the entries from {@code starts()[r]} up to {@code starts()[r + 1]}. Within
 * a row each column appears at most once, in any order. As with {@link Array}, nothing is copied.
 */
public final class SparseArray implements HostArray {
  private final Shape shape;
  private final int[] starts;
  private final int[] columns;
  private final float[] values;

  private SparseArray(Shape shape, int[] starts, int[] columns, float[] values) {
    this.shape = shape;
    this.starts = starts;
    this.columns = columns;
    this.values = values;
  }

  /** Wraps the three arrays of the format. Entries past the end of the last row are ignored. */
  public static SparseArray of(Shape shape, int[] starts, int[] columns, float[] values) {
    int rows = shape.rows();
    if (starts.length != rows + 1
        || starts[0] != 0
        || starts[rows] > Math.min(columns.length, values.length)) {
      throw new IllegalArgumentException(
          "shape %s needs %d row starts, rising from 0 to at most the %d entries given"
              .formatted(shape, rows + 1, Math.min(columns.length, values.length)));
    }
    return new SparseArray(shape, starts, columns, values);
  }

  @Override
  public Shape shape() {
    return shape;
  }

  /** Returns where each row's entries start, and lastly where the last row's end. */
  public int[] starts() {
    return starts;
  }

  /** Returns each entry's column. */
  public int[] columns() {
    return columns;
  }

  /** Returns each entry's value. */
  public float[] values() {
    return values;
  }

  /** Returns the number of entries in all rows. */
  public int entries() {
    return starts[starts.length - 1];
  }

  /**
   * Checks every entry against the format. Engines do so on upload, since the arrays may be filled
   * after they are wrapped.
   *
   * @throws IllegalArgumentException if a row ends before it starts, or has a column that is out of
   *     range or repeated
   */
  public void validate() {
    for (int row = 0; row < starts.length - 1; row++) {
      if (starts[row + 1] < starts[row]) {
        throw new IllegalArgumentException(
            "row %d of %s ends before it starts; row starts must never fall".formatted(row, this));
      }
    }
    int width = shape.columns();
    long[] seen = new long[width / Long.SIZE + 1];
    for (int row = 0; row < starts.length - 1; row++) {
      for (int entry = starts[row]; entry < starts[row + 1]; entry++) {
        int column = columns[entry];
        if (column < 0 || column >= width) {
          throw new IllegalArgumentException(
              "row %d of %s has an entry in column %d; columns run from 0 to %d"
                  .formatted(row, this, column, width - 1));
        }
        if ((seen[column / Long.SIZE] & (1L << column)) != 0) {
          throw new IllegalArgumentException(
              "row %d of %s has column %d twice; add the values into one entry"
                  .formatted(row, this, column));
        }
        seen[column / Long.SIZE] |= 1L << column;
      }
      for (int entry = starts[row]; entry < starts[row + 1]; entry++) {
        seen[columns[entry] / Long.SIZE] = 0;
      }
    }
  }

  @Override
  public Array dense() {
    Array dense = Array.zeros(shape);
    float[] data = dense.data();
    int width = shape.columns();
    for (int row = 0; row < starts.length - 1; row++) {
      for (int entry = starts[row]; entry < starts[row + 1]; entry++) {
        data[row * width + columns[entry]] = values[entry];
      }
    }
    return dense;
  }

  @Override
  public SparseArray sparse() {
    return this;
  }

  @Override
  public long bytes() {
    return (long) Integer.BYTES * ((long) starts.length + columns.length + values.length);
  }

  @Override
  public String toString() {
    return "SparseArray" + shape;
  }
}
