package dev.ventral.internal.cli.report;

import dev.ventral.engine.Array;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import javax.imageio.ImageIO;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** Turns arrays {@code [height, width, 1 or 3]} into pictures, and pictures into bytes. */
public final class Pictures {
  private Pictures() {}

  /** Shows 0 as black and 1 as white. */
  public static BufferedImage of(Array pixels) {
    return scaled(pixels, 1, 0);
  }

  /** Shows 0 as middle gray, and the largest magnitude as black or white. */
  static BufferedImage signed(Array values) {
    return scaled(values, 0.5f / peak(values), 0.5f);
  }

  /** Returns the largest magnitude, or a tiny positive number if all are zero. */
  public static float peak(Array values) {
    float peak = Float.MIN_NORMAL;
    for (float value : values.data()) {
      peak = Math.max(peak, Math.abs(value));
    }
    return peak;
  }

  public static byte[] encode(BufferedImage picture, String format) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ImageOutputStream out = new MemoryCacheImageOutputStream(bytes)) {
      if (!ImageIO.write(picture, format, out)) {
        throw new IllegalStateException("cannot encode %s as %s".formatted(picture, format));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private static BufferedImage scaled(Array values, float gain, float offset) {
    int height = values.shape().extent(0);
    int width = values.shape().extent(1);
    int channels = values.shape().columns();
    int[] samples = new int[3 * width * height];
    Arrays.setAll(
        samples,
        i ->
            Math.max(
                0,
                Math.min(
                    255,
                    Math.round(255 * (offset + gain * values.data()[channels == 3 ? i : i / 3])))));
    BufferedImage picture = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
    picture.getRaster().setPixels(0, 0, width, height, samples);
    return picture;
  }
}
