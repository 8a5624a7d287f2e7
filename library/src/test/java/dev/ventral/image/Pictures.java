package dev.ventral.image;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.engine.Array;
import dev.ventral.internal.io.FileNames;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import javax.imageio.ImageIO;

/** Small pictures for tests. */
public final class Pictures {
  private Pictures() {}

  /** Returns seeded noise of a {@link BufferedImage} type. */
  public static BufferedImage noise(long seed, int width, int height, int type) {
    BufferedImage image = new BufferedImage(width, height, type);
    SplittableRandom random = new SplittableRandom(seed);
    for (int band = 0; band < image.getRaster().getNumBands(); band++) {
      int levels = 1 << image.getSampleModel().getSampleSize(band);
      int[] samples = random.ints((long) width * height, 0, levels).toArray();
      image.getRaster().setSamples(0, 0, width, height, band, samples);
    }
    return image;
  }

  /** Returns an image's file. */
  public static byte[] encode(BufferedImage image, String format) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    assertThat(ImageIO.write(image, format, out)).isTrue();
    return out.toByteArray();
  }

  /** Writes a PNG of 12 x 8 pixels, whatever the name, creating its folders. */
  public static Path write(Path folder, String name) throws IOException {
    Path file = folder.resolve(FileNames.path(name));
    Files.createDirectories(FileNames.folder(file));
    return Files.write(
        file, encode(noise(name.hashCode(), 12, 8, BufferedImage.TYPE_INT_RGB), "png"));
  }

  /** Returns every pixel, as RGB. */
  public static Array pixels(ImageSource source) throws IOException {
    return source.read(image -> image.pixels(image.height(), image.width(), 3));
  }

  static Array decode(byte[] file) throws IOException {
    return pixels(ImageSource.of("test", file));
  }
}
