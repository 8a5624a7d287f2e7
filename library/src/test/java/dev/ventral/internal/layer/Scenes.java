package dev.ventral.internal.layer;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ventral.dataset.Dataset;
import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.image.Image;
import dev.ventral.image.ImageSource;
import dev.ventral.job.Job;
import dev.ventral.model.Model;
import dev.ventral.model.Predictor;
import dev.ventral.model.Recipe;
import dev.ventral.model.Trainer;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;

/** Pictures for the tests of the HMAX family, and short ways to run layers on them. */
public final class Scenes {
  public static final Job JOB = Job.defaults().withEngine("cpu").withThreads(1);

  private Scenes() {}

  /** Returns noisy stripes whose angle tells the class. */
  public static Array stripes(int height, int width, int label, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    double phase = random.nextDouble(6);
    Array pixels = Array.zeros(Shape.of(height, width, 1));
    for (int y = 0; y < height; y++) {
      for (int x = 0; x < width; x++) {
        double along = x * Math.cos(label) + y * Math.sin(label);
        pixels.data()[y * width + x] =
            (float) (0.4 + 0.3 * Math.sin(0.8 * along + phase) + random.nextDouble(0.25));
      }
    }
    return pixels;
  }

  /** Returns striped pictures of slightly different shapes, whose classes take turns. */
  public static Dataset labelled(int count, int classes, int side, long seed) {
    return Dataset.of(
        IntStream.range(0, count)
            .mapToObj(
                i ->
                    new Dataset.Entry(
                        source(stripes(side + i % 4, side + 7, i % classes, seed + i)),
                        "class" + i % classes))
            .toList());
  }

  public static Dataset unlabelled(Array... pictures) {
    return Dataset.of(
        Stream.of(pictures).map(pixels -> new Dataset.Entry(source(pixels), null)).toList());
  }

  public static ImageSource source(Array pixels) {
    return ImageSource.of("picture" + pixels.hashCode(), Image.of(pixels));
  }

  /** Saves a gray picture as a PNG. */
  public static Path write(Array pixels, Path file) throws IOException {
    int height = pixels.shape().extent(0);
    int width = pixels.shape().extent(1);
    BufferedImage picture = new BufferedImage(width, height, BufferedImage.TYPE_BYTE_GRAY);
    picture
        .getRaster()
        .setPixels(0, 0, width, height, values(pixels.data()).map(x -> 255 * x).toArray());
    ImageIO.write(picture, "png", file.toFile());
    return file;
  }

  /** Returns a Caltech-101 photo, or skips the test. */
  public static ImageSource photo(String name) {
    String data = System.getenv("VENTRAL_TEST_DATA");
    assumeTrue(data != null, "VENTRAL_TEST_DATA is not set");
    return ImageSource.of(Path.of(data, "caltech101", name));
  }

  /** Returns a preset that keeps every pixel, with more settings changed. */
  public static Recipe unscaled(String preset, String... settings) {
    return Recipe.preset(preset).set("input.size=none").set(settings);
  }

  /** Returns a preset with few prototypes, for images of about 40 pixels. */
  public static Recipe small(String preset) {
    return switch (preset) {
      case "hmax" -> unscaled(preset, "s1.scales=4", "c2.windows=2,4", "c2.count=12");
      case "sift2" -> unscaled(preset, "sift2.count=8");
      case "fusion" ->
          unscaled(preset, "s1.scales=4", "c2.windows=2,4", "c2.count=12", "sift2.count=8");
      case "slf" -> unscaled(preset, "slf-c1.levels=2", "slf.windows=2,3", "slf.count=20");
      case "sift" -> unscaled(preset, "sift.words=6", "sift.samples=100", "sift.iterations=3");
      default -> unscaled(preset);
    };
  }

  public static Model learn(Recipe recipe, Array... pictures) {
    return new Trainer(JOB).learn(recipe, unlabelled(pictures));
  }

  /** Returns the parts of a layer for one image, in order. */
  public static List<Array> maps(Model model, ImageSource image, String layer) {
    try (Predictor predictor = model.open(JOB)) {
      return List.copyOf(predictor.maps(Stream.of(image), layer).toList().get(0).parts().values());
    }
  }

  public static float[] features(Model model, Array pixels) {
    return maps(model, source(pixels), model.recipe().featureLayer()).get(0).data();
  }

  /** Returns a value of a map, or 0 outside it. */
  public static double at(Array map, int y, int x, int channel) {
    boolean inside = y >= 0 && x >= 0 && y < map.shape().extent(0) && x < map.shape().extent(1);
    return inside ? map.get(y * map.shape().extent(1) + x, channel) : 0;
  }

  public static DoubleStream values(float[] values) {
    return IntStream.range(0, values.length).mapToDouble(i -> values[i]);
  }
}
