package dev.ventral.internal.run;

import dev.ventral.internal.io.Digest;
import java.util.HexFormat;

/**
 * What an image is, whatever its name.
 *
 * @param bytes a hash of its source, which no decoder can change
 * @param pixels a hash of the input layer's pixels, which a copy in another format shares
 */
public record ImageIdentity(long bytes, long pixels) {
  /** Stands in where nobody has asked. */
  static final ImageIdentity UNKNOWN = new ImageIdentity(0, 0);

  /** Shortens a source's digest, or any other content, to 64 bits. */
  public static long hash(Object content) {
    return HexFormat.fromHexDigitsToLong(Digest.of(content), 0, Long.SIZE / 4);
  }
}
