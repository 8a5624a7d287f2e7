package dev.ventral.internal.io;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The element type of a NumPy array.
 *
 * @param kind {@code f}, {@code i}, {@code u} or {@code b}
 * @param bytes the width of one element
 */
public record NpyType(char kind, int bytes, ByteOrder order) {
  /** What {@code DataOutput.writeDouble} writes. */
  public static final NpyType JAVA_DOUBLE = new NpyType('f', Double.BYTES, ByteOrder.BIG_ENDIAN);

  private static final Pattern READABLE = Pattern.compile("([<>|=]?)(f[248]|[iu][1248]|b1)");

  /** Reads a type string such as {@code <f4}. */
  static NpyType parse(String descr) {
    Matcher match = READABLE.matcher(descr);
    if (!match.matches()) {
      throw new IllegalArgumentException(
          "it holds values of type %s, which are not real numbers; save it with astype('float32')"
              .formatted(descr));
    }
    String code = match.group(2);
    return new NpyType(
        code.charAt(0),
        code.charAt(1) - '0',
        match.group(1).equals(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
  }

  /** Returns whether this is float64. */
  public boolean isDouble() {
    return kind == 'f' && bytes == Double.BYTES;
  }

  /** Converts the next {@code count} elements into {@code out}, {@code step} apart. */
  public void read(ByteBuffer in, int count, float[] out, int at, int step) {
    in.order(order);
    if (kind == 'f' && bytes == Float.BYTES && step == 1) {
      in.asFloatBuffer().get(out, at, count);
      in.position(in.position() + count * Float.BYTES);
      return;
    }
    for (int i = 0; i < count; i++) {
      out[at + i * step] = kind == 'f' ? nextReal(in) : nextInteger(in);
    }
  }

  private float nextReal(ByteBuffer in) {
    return switch (bytes) {
      case 2 -> halfToFloat(in.getShort());
      case 4 -> in.getFloat();
      default -> (float) in.getDouble();
    };
  }

  private float nextInteger(ByteBuffer in) {
    long value =
        switch (bytes) {
          case 1 -> in.get();
          case 2 -> in.getShort();
          case 4 -> in.getInt();
          default -> in.getLong();
        };
    return kind == 'i' || value >= 0 ? value : (float) (value + Math.scalb(1.0, 8 * bytes));
  }

  private static float halfToFloat(short half) {
    int exponent = half >> 10 & 0x1f;
    int fraction = half & 0x3ff;
    float magnitude =
        switch (exponent) {
          case 0 -> Math.scalb((float) fraction, -24);
          case 0x1f -> fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN;
          default -> Math.scalb((float) (0x400 + fraction), exponent - 25);
        };
    return half < 0 ? -magnitude : magnitude;
  }
}
