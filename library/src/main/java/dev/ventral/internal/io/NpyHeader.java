package dev.ventral.internal.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What precedes the values in a {@code .npy} file.
 *
 * @param fortranOrder whether the first axis varies fastest
 * @param length the bytes before the first value
 */
public record NpyHeader(NpyType type, boolean fortranOrder, List<Long> shape, int length) {
  private static final byte[] MAGIC = "\u0093NUMPY".getBytes(ISO_8859_1);
  private static final int MAX_TEXT = 65_535;

  /** Holds any matrix's shape, so a header can be rewritten in place once the rows are counted. */
  private static final int ALIGNMENT = 128;

  /** Returns whether these first bytes of a file are those of the format. */
  public static boolean begins(byte[] start) {
    return start.length >= MAGIC.length
        && Arrays.equals(start, 0, MAGIC.length, MAGIC, 0, MAGIC.length);
  }

  /**
   * Reads a header and no further.
   *
   * @throws IllegalArgumentException with a reason that does not name the file
   */
  public static NpyHeader read(InputStream in) throws IOException {
    byte[] start = in.readNBytes(MAGIC.length + 2);
    if (!begins(start) || start.length < MAGIC.length + 2) {
      throw new IllegalArgumentException("it is not a .npy file; write it with numpy.save");
    }
    int lengthBytes = start[MAGIC.length] == 1 ? 2 : 4;
    int length =
        ByteBuffer.wrap(Arrays.copyOf(in.readNBytes(lengthBytes), Integer.BYTES))
            .order(ByteOrder.LITTLE_ENDIAN)
            .getInt();
    if (length < 0 || length > MAX_TEXT) {
      throw damaged();
    }
    String text = new String(in.readNBytes(length), ISO_8859_1);
    if (text.length() < length) {
      throw damaged();
    }
    NpyType type = NpyType.parse(field(text, "descr", "['\"]?(\\[.*]|[^'\"]*)"));
    boolean fortran = field(text, "fortran_order", "(True|False)").equals("True");
    List<Long> shape = extents(field(text, "shape", "\\(([\\d\\sL,]*)\\)"), type);
    return new NpyHeader(type, fortran, shape, start.length + lengthBytes + length);
  }

  /** Returns the header of a row-major array whose type string is {@code descr}. */
  public static byte[] encode(String descr, long... shape) {
    String extents =
        Arrays.stream(shape).mapToObj(Long::toString).collect(Collectors.joining(", "));
    String text =
        "{'descr': '%s', 'fortran_order': False, 'shape': (%s), }"
            .formatted(descr, shape.length == 1 ? extents + "," : extents);
    int prefix = MAGIC.length + 4;
    int padding = Math.floorMod(-(prefix + text.length() + 1), ALIGNMENT);
    byte[] padded = (text + " ".repeat(padding) + "\n").getBytes(ISO_8859_1);
    return ByteBuffer.allocate(prefix + padded.length)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(MAGIC)
        .put(new byte[] {1, 0})
        .putShort((short) padded.length)
        .put(padded)
        .array();
  }

  /** Returns the number of values. */
  public long size() {
    return shape.stream().reduce(1L, (a, b) -> a * b);
  }

  /** Describes the same bytes as the transposed matrix. Other ranks stay as they are. */
  public NpyHeader transposed() {
    return shape.size() == 2
        ? new NpyHeader(type, !fortranOrder, List.of(shape.get(1), shape.get(0)), length)
        : this;
  }

  private static List<Long> extents(String text, NpyType type) {
    List<Long> shape = new ArrayList<>();
    try {
      long bytes = type.bytes();
      for (Matcher number = Pattern.compile("\\d+").matcher(text); number.find(); ) {
        long extent = Long.parseLong(number.group());
        bytes = Math.multiplyExact(bytes, Math.max(extent, 1));
        shape.add(extent);
      }
    } catch (ArithmeticException | NumberFormatException e) {
      throw new IllegalArgumentException(
          "its header gives the impossible shape (%s); save it again".formatted(text), e);
    }
    return List.copyOf(shape);
  }

  private static String field(String text, String key, String value) {
    Matcher match = Pattern.compile("['\"]" + key + "['\"]\\s*:\\s*" + value).matcher(text);
    if (!match.find()) {
      throw damaged();
    }
    return match.group(1);
  }

  private static IllegalArgumentException damaged() {
    return new IllegalArgumentException("its .npy header is damaged or cut short; save it again");
  }
}
