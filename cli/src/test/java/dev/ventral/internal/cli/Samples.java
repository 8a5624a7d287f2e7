package dev.ventral.internal.cli;

import dev.ventral.engine.Array;
import dev.ventral.internal.cli.report.Pictures;
import dev.ventral.sparse.MatrixFile;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** Pictures that are easy to tell apart, and a recipe that learns them in a moment. */
final class Samples {
  static final String RECIPE =
      """
      [layer.input]
      type = "input"
      size = 24
      color = "gray"

      [layer.patches]
      type = "omp"
      window = 3
      atoms = 8
      sparsity = 2
      samples = 400
      iterations = 3

      [layer.cells]
      type = "cells"
      side = 4

      [layer.codes]
      type = "omp"
      window = 2
      atoms = 10
      sparsity = 2
      normalizer = "floored"
      samples = 100
      iterations = 2

      [layer.pyramid]
      type = "pyramid"
      grids = [1, 2]
      """;

  /** Two signs of ten atoms in five cells. */
  static final int FEATURES = 100;

  private Samples() {}

  /** Writes {@code root/photos}, with the classes "level" and "upright". */
  static Path photos(Path root, int perClass) throws IOException {
    return photos(root, perClass, 0);
  }

  /** Does the same with other pictures, which a model of the first has not seen. */
  static Path unseenPhotos(Path root, int perClass) throws IOException {
    return photos(root, perClass, 1000);
  }

  private static Path photos(Path root, int perClass, int firstSeed) throws IOException {
    Path photos = root.resolve("photos");
    for (int index = 0; index < perClass; index++) {
      stripes(photos.resolve("level/" + index + ".png"), true, firstSeed + index);
      stripes(photos.resolve("upright/" + index + ".png"), false, firstSeed + index);
    }
    return photos;
  }

  static Path stripes(Path file, boolean level, int seed) throws IOException {
    RandomGenerator random = new SplittableRandom(seed);
    BufferedImage picture = new BufferedImage(24, 24, BufferedImage.TYPE_INT_RGB);
    Graphics2D canvas = picture.createGraphics();
    for (int at = 0; at < 24; at++) {
      canvas.setColor(Color.getHSBColor(0, 0, random.nextFloat()));
      canvas.fillRect(level ? 0 : at, level ? at : 0, level ? 24 : 1, level ? 1 : 24);
    }
    Files.createDirectories(file.getParent());
    return Files.write(file, Pictures.encode(picture, "png"));
  }

  static Path recipe(Path root) throws IOException {
    return Files.writeString(root.resolve("recipe.toml"), RECIPE);
  }

  /** Trains {@code root/model.ventral}. */
  static Path model(Path root, Path photos) throws IOException {
    Path model = root.resolve("model.ventral");
    Run.of("train", photos, "--config", recipe(root), "-o", model).succeeded();
    return model;
  }

  static Array matrix(Path file) throws IOException {
    try (MatrixFile matrix = MatrixFile.open(file)) {
      return matrix.read();
    }
  }

  static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(Files::isRegularFile).sorted().toList();
    }
  }
}
