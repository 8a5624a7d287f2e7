package dev.ventral.internal.io;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Reads and writes whole arrays in NumPy's {@code .npy} format. */
public final class Npy {
  /** The type string of the values that we write. */
  public static final String FLOAT32 = "<f4";

  private static final int CHUNK = 1 << 14;

  private Npy() {}

  /**
   * Reads an array of real numbers as float32, leaving the stream open. A scalar gets shape [1].
   *
   * @throws IllegalArgumentException with a reason that does not name the file
   */
  public static Array read(InputStream in) throws IOException {
    NpyHeader header = NpyHeader.read(in);
    if (header.size() > Integer.MAX_VALUE - 8
        || header.shape().stream().anyMatch(extent -> extent > Integer.MAX_VALUE)) {
      throw new IllegalArgumentException(
          "its shape %s is more than one array can hold".formatted(header.shape()));
    }
    HeapBudget.require(header.size() * Float.BYTES, "an array of shape " + header.shape());
    float[] values = new float[(int) header.size()];
    NpyType type = header.type();
    for (int at = 0; at < values.length; ) {
      int count = Math.min(CHUNK, values.length - at);
      byte[] bytes = new byte[count * type.bytes()];
      if (in.readNBytes(bytes, 0, bytes.length) < bytes.length) {
        throw new IllegalArgumentException(
            "it is cut short: shape %s needs %d values".formatted(header.shape(), values.length));
      }
      type.read(ByteBuffer.wrap(bytes), count, values, at, 1);
      at += count;
    }
    int[] extents = header.shape().stream().mapToInt(Long::intValue).toArray();
    return Array.of(
        extents.length == 0 ? Shape.of(1) : Shape.of(extents),
        header.fortranOrder() ? toRowMajor(values, extents) : values);
  }

  /** Writes an array, leaving the stream open. */
  public static void write(Array array, OutputStream out) throws IOException {
    long[] shape = new long[array.shape().rank()];
    Arrays.setAll(shape, array.shape()::extent);
    out.write(NpyHeader.encode(FLOAT32, shape));
    writeValues(array.data(), out);
  }

  /** Writes little-endian values with no header. */
  public static void writeValues(float[] values, OutputStream out) throws IOException {
    ByteBuffer buffer =
        ByteBuffer.allocate(Math.min(CHUNK, values.length) * Float.BYTES)
            .order(ByteOrder.LITTLE_ENDIAN);
    for (int at = 0; at < values.length; ) {
      int count = Math.min(CHUNK, values.length - at);
      buffer.asFloatBuffer().put(values, at, count);
      out.write(buffer.array(), 0, count * Float.BYTES);
      at += count;
    }
  }

  private static float[] toRowMajor(float[] columnMajor, int[] extents) {
    float[] rowMajor = new float[columnMajor.length];
    for (int from = 0; from < columnMajor.length; from++) {
      int to = 0;
      int rest = from;
      for (int extent : extents) {
        to = to * extent + rest % extent;
        rest /= extent;
      }
      rowMajor[to] = columnMajor[from];
    }
    return rowMajor;
  }
}
