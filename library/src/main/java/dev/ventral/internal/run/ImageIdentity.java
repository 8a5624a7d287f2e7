package dev.ventral.internal.run;

import dev.ventral.engine.Array;
import dev.ventral.internal.io.Digest;
import dev.ventral.internal.io.Npy;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import java.util.zip.Checksum;

/**
 * What an image is, whatever its name.
 *
 * @param bytes a hash of its source, which no decoder can change
 * @param pixels a hash of the input layer's pixels, which a copy in another format shares
 */
public record ImageIdentity(long bytes, long pixels) {
  /** Stands in where nobody has asked. */
  static final ImageIdentity UNKNOWN = new ImageIdentity(0, 0);

  /** Shortens a source's digest to 64 bits. */
  public static long hash(String digest) {
    return HexFormat.fromHexDigitsToLong(Digest.of(digest), 0, Long.SIZE / 4);
  }

  /** Joins two different CRCs of some pixels. SHA-256 would take about as long as the decoding. */
  static long hash(List<Array> pixels) {
    Checksum high = new CRC32();
    Checksum low = new CRC32C();
    try (DataOutputStream out =
        new DataOutputStream(
            new CheckedOutputStream(
                new CheckedOutputStream(OutputStream.nullOutputStream(), high), low))) {
      for (Array array : pixels) {
        for (int extent : array.shape().extents()) {
          out.writeInt(extent);
        }
        Npy.writeValues(array.data(), out);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return (high.getValue() << Integer.SIZE) | low.getValue();
  }
}
