package dev.ventral.spark;

import dev.ventral.dataset.Dataset;
import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.image.ImageSource;
import dev.ventral.job.Job;
import dev.ventral.job.Listener;
import dev.ventral.job.Skipped;
import dev.ventral.model.Model;
import dev.ventral.model.Predictor;
import dev.ventral.model.Recipe;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageWriter;
import javax.imageio.stream.ImageOutputStream;

/** Folders of striped pictures, and a recipe small enough for tests. */
final class Pictures {
  static final int READABLE = 24;
  static final Recipe RECIPE =
      Recipe.parse(
          """
          [layer.input]
          type = "input"
          size = 64
          [layer.patches]
          type = "omp"
          atoms = 16
          sparsity = 2
          samples = 2000
          iterations = 3
          [layer.cells]
          type = "cells"
          [layer.codes]
          type = "omp"
          window = 3
          atoms = 32
          sparsity = 1
          normalizer = "floored"
          samples = 150
          iterations = 2
          [layer.pooled]
          type = "pyramid"
          """);

  private Pictures() {}

  /** Writes two classes in three formats, and files that are no images first, last and between. */
  static Path write(Path folder) throws IOException {
    RandomGenerator random = new SplittableRandom(1);
    for (int i = 0; i < READABLE; i++) {
      BufferedImage image = new BufferedImage(64, 48 + i, BufferedImage.TYPE_INT_RGB);
      double angle = i % 2 * Math.PI / 2 + random.nextDouble(-0.3, 0.3);
      for (int y = 0; y < image.getHeight(); y++) {
        for (int x = 0; x < image.getWidth(); x++) {
          int level = (int) (100 + 80 * Math.sin(x * Math.cos(angle) + y * Math.sin(angle)));
          image.setRGB(x, y, 0x010101 * (level + random.nextInt(60)));
        }
      }
      String format = List.of("png", "jpg", "tif").get(i % 3);
      Path file =
          folder.resolve("%s/p%02d.%s".formatted(i % 2 == 0 ? "down" : "across", i, format));
      Files.createDirectories(file.getParent());
      ImageIO.write(image, format, file.toFile());
    }
    for (String name : List.of("across/a.jpg", "across/p08.png", "down/z.png")) {
      Files.writeString(folder.resolve(name), "no picture");
    }
    return folder;
  }

  /** Writes a 16-bit PNG of noise below a level. */
  static void writeNoise(Path file, int level) throws IOException {
    BufferedImage image = new BufferedImage(64, 48, BufferedImage.TYPE_USHORT_GRAY);
    int[] samples = new SplittableRandom(level).ints(64 * 48, 0, level).toArray();
    image.getRaster().setPixels(0, 0, 64, 48, samples);
    ImageIO.write(image, "png", Files.createDirectories(file.getParent()).resolve(file).toFile());
  }

  /** Writes a TIFF of two pages. */
  static void writeStack(Path file) throws IOException {
    ImageWriter writer = ImageIO.getImageWritersByFormatName("tiff").next();
    try (ImageOutputStream out = ImageIO.createImageOutputStream(file.toFile())) {
      writer.setOutput(out);
      writer.prepareWriteSequence(null);
      for (int page = 0; page < 2; page++) {
        BufferedImage image = new BufferedImage(64, 48, BufferedImage.TYPE_BYTE_GRAY);
        writer.writeToSequence(new IIOImage(image, null, null), null);
      }
      writer.endWriteSequence();
    }
  }

  /** Returns every file in the order of the paths, whether or not it is an image. */
  static Dataset all(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return Dataset.of(
          files
              .filter(Files::isRegularFile)
              .sorted()
              .map(
                  file ->
                      new Dataset.Entry(
                          ImageSource.of(file), file.getParent().getFileName().toString()))
              .toList());
    }
  }

  /**
   * Returns, by path, each file's features or the reason that it has none, computed without Spark.
   */
  static Map<String, Object> locally(Model model, Path folder) throws IOException {
    Map<String, Object> expected = new TreeMap<>();
    Listener reasons =
        new Listener() {
          @Override
          public void skipped(Skipped skipped) {
            expected.put(skipped.path(), skipped.reason());
          }
        };
    try (Predictor predictor = model.open(Job.defaults().withEngine("cpu").withListener(reasons))) {
      predictor
          .features(all(folder).images().stream())
          .forEach(row -> expected.put(row.name(), row.values()));
    }
    return expected;
  }

  /** Returns the same of rows that a stage has transformed. */
  static Map<String, Object> found(List<org.apache.spark.sql.Row> rows) {
    Map<String, Object> found = new TreeMap<>();
    for (var row : rows) {
      org.apache.spark.ml.linalg.Vector features = row.getAs("features");
      String reason = row.getAs("error");
      String path = row.<String>getAs("path").replaceFirst("^file:", "");
      if ((features == null) == (reason == null) || found.containsKey(path)) {
        throw new AssertionError(
            "each file needs one row, with either features or a reason: " + row);
      }
      found.put(path, features == null ? reason : floats(features.toArray()));
    }
    return found;
  }

  static org.apache.spark.sql.Dataset<org.apache.spark.sql.Row> read(
      org.apache.spark.sql.SparkSession spark, Path folder) {
    return spark
        .read()
        .format("binaryFile")
        .option("recursiveFileLookup", true)
        .load(folder.toString());
  }

  private static Array floats(double[] values) {
    Array row = Array.zeros(Shape.of(1, values.length));
    for (int i = 0; i < values.length; i++) {
      row.data()[i] = (float) values[i];
    }
    return row;
  }
}
