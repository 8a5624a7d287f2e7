package dev.ventral.internal.image;

import dev.ventral.internal.image.Bands.Band;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.HexFormat;
import org.apache.commons.codec.digest.DigestUtils;

/** Hashes a decoded image a row at a time. Models and caches keep the results. */
final class PixelDigest {
  private final MessageDigest sha = DigestUtils.getSha256Digest();

  PixelDigest(int width, int height, Orientation orientation) {
    add("Image[" + width + " x " + height + "]" + orientation);
  }

  void add(Pixels pixels) {
    float[] row = new float[pixels.width() * pixels.channels()];
    ByteBuffer bytes = ByteBuffer.allocate(row.length * Float.BYTES);
    for (int y = 0; y < pixels.height(); y++) {
      pixels.rows().read(0, y, pixels.width(), row);
      bytes.asFloatBuffer().put(row);
      sha.update(bytes.array());
    }
  }

  /** Adds stored values, which tell apart the pictures that a range would clip alike. */
  void add(Bands plane) {
    add(
        plane.type().name()
            + plane.channels().size()
            + plane.premultiplied()
            + plane.whiteIsZero());
    plane.channels().forEach(band -> add(band, plane));
    Band alpha = plane.alpha();
    if (alpha != null) {
      add(alpha, plane);
    }
  }

  String hex() {
    return HexFormat.of().formatHex(sha.digest());
  }

  private void add(Band band, Bands plane) {
    double[] row = new double[plane.width()];
    ByteBuffer bytes = ByteBuffer.allocate(row.length * Double.BYTES);
    for (int y = 0; y < plane.height(); y++) {
      band.read(0, y, row.length, row);
      bytes.asDoubleBuffer().put(row);
      sha.update(bytes.array());
    }
  }

  private void add(String text) {
    sha.update(text.getBytes(StandardCharsets.US_ASCII));
  }
}
