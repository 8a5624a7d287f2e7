package dev.ventral.internal.linalg;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import java.util.Arrays;
import java.util.function.IntFunction;

/**
 * Gives each column a mean of 0 and a deviation of 1 over the rows that it was fitted to.
 *
 * <p>A column that never varied becomes 0 in every row, since dividing by the least deviation would
 * let its first change drown all other columns.
 *
 * @param table {@code [2, length]}: each column's mean, then the factor applied after centring
 */
public record Standardiser(Array table) {
  private static final double LEAST_DEVIATION = 1e-6;

  /**
   * Fits one or more rows of one length.
   *
   * @throws IllegalArgumentException if a value is not finite
   */
  public static Standardiser fit(int count, IntFunction<float[]> rows) {
    // Sums of differences from the first row neither cancel nor blur a constant column.
    float[] first = rows.apply(0);
    int length = first.length;
    double[] sums = new double[length];
    double[] squares = new double[length];
    for (int index = 0; index < count; index++) {
      float[] row = rows.apply(index);
      for (int column = 0; column < length; column++) {
        double difference = (double) row[column] - first[column];
        sums[column] += difference;
        squares[column] += difference * difference;
      }
    }
    float[] table = new float[2 * length];
    for (int column = 0; column < length; column++) {
      if (!Double.isFinite(squares[column])) {
        throw new IllegalArgumentException(
            "element %d of the features is NaN or infinite in some row; give finite features"
                .formatted(column));
      }
      double shift = sums[column] / count;
      double deviation = Math.sqrt(Math.max(squares[column] / count - shift * shift, 0));
      table[column] = (float) (first[column] + shift);
      table[length + column] =
          squares[column] == 0 ? 0 : (float) (1 / Math.max(deviation, LEAST_DEVIATION));
    }
    return new Standardiser(Array.of(Shape.of(2, length), table));
  }

  /** Returns the standardiser that leaves rows of this length as they are. */
  public static Standardiser identity(int length) {
    float[] table = new float[2 * length];
    Arrays.fill(table, length, table.length, 1);
    return new Standardiser(Array.of(Shape.of(2, length), table));
  }

  /** Returns the number of columns. */
  public int length() {
    return table.shape().columns();
  }

  /** Standardises in place the start of a row, which may be longer, and returns it. */
  public float[] apply(float[] row) {
    apply(row, 0, 0, length());
    return row;
  }

  /** Standardises in place a block of rows whose first column is the given one, and returns it. */
  public Array apply(Array block, int firstColumn) {
    int width = block.shape().columns();
    for (int row = 0; row < block.shape().rows(); row++) {
      apply(block.data(), row * width, firstColumn, width);
    }
    return block;
  }

  private void apply(float[] values, int offset, int firstColumn, int width) {
    float[] table = this.table.data();
    int firstFactor = length() + firstColumn;
    for (int i = 0; i < width; i++) {
      values[offset + i] = (values[offset + i] - table[firstColumn + i]) * table[firstFactor + i];
    }
  }
}
