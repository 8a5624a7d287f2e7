package dev.ventral.internal.io;

import java.nio.ByteBuffer;

/**
 * Rounds float64 signals to float32, and refuses those that it cannot hold. A value that underflows
 * counts only if it is more than a rounding error of its signal: the tail of a peak is not.
 */
public final class Float32Rows {
  private static final double ROUNDING = Math.ulp(1f) / 2;

  private final String name;
  private final long firstRow;
  private final int length;
  private final float[] out;
  private final double[] largestUnderflow;

  /** Prepares to fill {@code out} with the rows of a named matrix, from {@code firstRow} on. */
  public Float32Rows(String name, long firstRow, int length, float[] out) {
    this.name = name;
    this.firstRow = firstRow;
    this.length = length;
    this.out = out;
    largestUnderflow = new double[out.length / length];
  }

  /** Rounds the next {@code count} values into places that are {@code step} apart. */
  public void read(ByteBuffer in, int count, int at, int step) {
    for (int i = 0, to = at; i < count; i++, to += step) {
      double value = in.getDouble();
      out[to] = (float) value;
      double size = Math.abs(value);
      if (size < Float.MIN_NORMAL && size > 0) {
        largestUnderflow[to / length] = Math.max(largestUnderflow[to / length], size);
      } else if (Float.isInfinite(out[to]) && Double.isFinite(value)) {
        throw refusal(to / length, size, "large", "down");
      }
    }
  }

  /** Throws if a signal lost to underflow. Call it when all the values have been read. */
  public void finish() {
    for (int row = 0; row < largestUnderflow.length; row++) {
      if (largestUnderflow[row] > 0 && largestUnderflow[row] > ROUNDING * largest(row)) {
        throw refusal(row, largestUnderflow[row], "small", "up");
      }
    }
  }

  private float largest(int row) {
    float largest = 0;
    for (int i = row * length; i < (row + 1) * length; i++) {
      largest = Math.max(largest, Math.abs(out[i]));
    }
    return largest;
  }

  private IllegalArgumentException refusal(int row, double size, String fault, String way) {
    return new IllegalArgumentException(
        "cannot read %s: signal %d has a value of size %s, which is too %s for float32's range of 1.2E-38 to 3.4E38; scale the matrix %s"
            .formatted(name, firstRow + row + 1, size, fault, way));
  }
}
