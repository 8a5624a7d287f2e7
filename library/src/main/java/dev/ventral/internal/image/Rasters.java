package dev.ventral.internal.image;

import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;

/** Reads the stored values of a {@link BufferedImage}. */
public final class Rasters {
  private Rasters() {}

  /** Returns a view of the image. */
  public static Pixels pixels(BufferedImage image) {
    boolean gray = image.getColorModel().getColorSpace().getType() == ColorSpace.TYPE_GRAY;
    float max = (1L << image.getSampleModel().getSampleSize(0)) - 1;
    return new Pixels(
        image.getWidth(),
        image.getHeight(),
        gray ? 1 : 3,
        (x, y, count, out) -> {
          for (int i = 0; i < count; i++) {
            if (gray) {
              out[i] = image.getRaster().getSample(x + i, y, 0) / max;
            } else {
              int rgb = image.getRGB(x + i, y);
              for (int c = 0; c < 3; c++) {
                out[3 * i + c] = (rgb >> (16 - 8 * c) & 0xff) / 255f;
              }
            }
          }
        });
  }
}
