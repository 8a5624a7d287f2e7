package dev.ventral.internal.io;

import dev.ventral.engine.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** SHA-256 of structured values, the same on every platform and Java version. */
public final class Digest {
  private final MessageDigest sha = sha256();

  private Digest() {}

  /** Hashes text, numbers, booleans and arrays, and lists and maps of them. */
  public static String of(Object... values) {
    Digest digest = new Digest();
    digest.add(List.of(values));
    return HexFormat.of().formatHex(digest.sha.digest());
  }

  /** Returns a new SHA-256. */
  public static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java platform has SHA-256", e);
    }
  }

  private void add(@Nullable Object value) {
    if (value instanceof Map<?, ?> map) {
      tag('m', map.size());
      map.entrySet().stream()
          .sorted(Comparator.comparing(entry -> entry.getKey().toString()))
          .forEach(entry -> add(Arrays.asList(entry.getKey(), entry.getValue())));
    } else if (value instanceof List<?> list) {
      tag('l', list.size());
      list.forEach(this::add);
    } else if (value instanceof Array array) {
      add(Arrays.stream(array.shape().extents()).boxed().toList());
      addFloats(array.data());
    } else if (value instanceof Integer || value instanceof Long) {
      tag('i', ((Number) value).longValue());
    } else if (value instanceof Number number) {
      tag('d', Double.doubleToLongBits(number.doubleValue()));
    } else {
      byte[] text = String.valueOf(value).getBytes(StandardCharsets.UTF_8);
      tag('t', text.length);
      sha.update(text);
    }
  }

  private void addFloats(float[] values) {
    ByteBuffer piece = ByteBuffer.allocate(1 << 16).order(ByteOrder.LITTLE_ENDIAN);
    for (int done = 0, count; done < values.length; done += count) {
      count = Math.min(piece.capacity() / Float.BYTES, values.length - done);
      piece.asFloatBuffer().put(values, done, count);
      sha.update(piece.array(), 0, count * Float.BYTES);
    }
  }

  private void tag(char kind, long number) {
    sha.update(ByteBuffer.allocate(1 + Long.BYTES).put((byte) kind).putLong(number).array());
  }
}
