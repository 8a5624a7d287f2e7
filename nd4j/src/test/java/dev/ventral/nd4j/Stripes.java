package dev.ventral.nd4j;

import dev.ventral.dataset.Dataset;
import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.image.Image;
import dev.ventral.image.ImageSource;
import dev.ventral.model.Model;
import dev.ventral.model.Recipe;
import dev.ventral.model.Trainer;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/** Pictures of stripes, whose class is their direction, and a tiny model of them. */
final class Stripes {
  static final int SIDE = 32;
  static final List<String> CLASSES = List.of("across", "down", "slanted");
  static final Model MODEL =
      new Trainer()
          .learn(
              Recipe.parse(
                  """
                  [layer.input]
                  type = "input"
                  size = 32
                  [layer.codes]
                  type = "omp"
                  atoms = 16
                  sparsity = 2
                  samples = 2000
                  iterations = 3
                  [layer.pooled]
                  type = "pyramid"
                  """),
              dataset(4, 0));

  private Stripes() {}

  static Array pixels(int kind, RandomGenerator random) {
    double angle = new double[] {Math.PI / 2, 0, Math.PI / 4}[kind] + random.nextDouble(-0.1, 0.1);
    double pace = random.nextDouble(0.6, 1.2);
    Array pixels = Array.zeros(Shape.of(SIDE, SIDE));
    for (int y = 0; y < SIDE; y++) {
      for (int x = 0; x < SIDE; x++) {
        double wave = Math.sin(pace * (x * Math.cos(angle) + y * Math.sin(angle)));
        pixels.data()[y * SIDE + x] = (float) (0.45 + 0.4 * wave + 0.1 * random.nextDouble());
      }
    }
    return pixels;
  }

  static Dataset dataset(int perClass, long seed) {
    RandomGenerator random = new SplittableRandom(seed);
    List<Dataset.Entry> entries = new ArrayList<>();
    for (int i = 0; i < 3 * perClass; i++) {
      String label = CLASSES.get(i / perClass);
      entries.add(
          new Dataset.Entry(
              ImageSource.of(label + i, Image.of(pixels(i / perClass, random))), label));
    }
    return Dataset.of(entries);
  }
}
