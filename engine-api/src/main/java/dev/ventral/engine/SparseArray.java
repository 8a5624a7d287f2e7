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
