package dev.ventral.testing;

import dev.ventral.dataset.Dataset;
import dev.ventral.image.ImageSource;
import dev.ventral.model.Recipe;
import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import javax.imageio.ImageIO;

/** Small labelled pictures that tiny models can tell apart: noisy stripes, one angle a class. */
public final class Gratings {
  /** Two layers of HMP at a size that trains in a moment. */
  public static final Recipe TINY =
      Recipe.preset("hmp-fast")
          .set(
              "input.size=56",
              "a2-patches.atoms=16",
              "a2-patches.sparsity=3",
              "a2-patches.samples=2000",
              "a2-patches.iterations=4",
              "a2-codes.atoms=24",
              "a2-codes.sparsity=3",
              "a2-codes.samples=800",
              "a2-codes.iterations=4");

  private Gratings() {}

  public static BufferedImage draw(int label, int index) {
    SplittableRandom random = new SplittableRandom(1000L * label + index);
    BufferedImage image =
        new BufferedImage(64, 52 + random.nextInt(12), BufferedImage.TYPE_INT_RGB);
    double angle = label * Math.PI / 3 + random.nextDouble(0.2);
    double frequency = random.nextDouble(0.6, 0.9);
    for (int y = 0; y < image.getHeight(); y++) {
      for (int x = 0; x < image.getWidth(); x++) {
        double wave =
            0.5 + 0.3 * Math.sin(frequency * (x * Math.cos(angle) + y * Math.sin(angle)) + index);
        float value = (float) (wave + random.nextDouble(-0.15, 0.15));
        image.setRGB(x, y, new Color(value, value * 0.8f, (float) wave).getRGB());
      }
    }
    return image;
  }

  /** Returns pictures {@code from} up to {@code to} of each of three classes, as PNG bytes. */
  public static Dataset dataset(int from, int to) {
    List<Dataset.Entry> entries = new ArrayList<>();
    for (int label = 0; label < 3; label++) {
      for (int index = from; index < to; index++) {
        entries.add(
            new Dataset.Entry(
                ImageSource.of(label + "/" + index, encode(draw(label, index), "png")),
                "class" + label));
      }
    }
    return Dataset.of(entries);
  }

  public static void write(Path file, int label, int index) throws IOException {
    Files.createDirectories(file.getParent());
    Files.write(file, encode(draw(label, index), "jpg"));
  }

  public static byte[] encode(BufferedImage image, String format) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      ImageIO.write(image, format, bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }
}
