package dev.ventral.internal.classify;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.Scope;
import dev.ventral.internal.layer.HostRows;
import dev.ventral.internal.layer.Scenes;
import dev.ventral.internal.sparse.Atoms;
import dev.ventral.layer.Layer;
import dev.ventral.layer.Parts;
import dev.ventral.layer.Rows;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Unit vectors with a share common to all, a share of their class, and noise, as features have. */
final class Clusters {
  final Array rows;
  final int[] labels;
  final int classes;

  /** Draws classes of these sizes. Another seed gives other rows of the same classes. */
  Clusters(int length, double signal, long seed, int... sizes) {
    classes = sizes.length;
    labels =
        IntStream.range(0, classes)
            .flatMap(label -> IntStream.generate(() -> label).limit(sizes[label]))
            .toArray();
    SplittableRandom noise = new SplittableRandom(seed);
    float[][] values = new float[labels.length][length];
    for (int row = 0; row < labels.length; row++) {
      SplittableRandom centre = new SplittableRandom(1000 + labels[row]);
      for (int i = 0; i < length; i++) {
        values[row][i] = (float) (1 + signal * centre.nextGaussian() + noise.nextGaussian());
      }
    }
    rows = Atoms.unit(Array.ofRows(values));
  }

  static Layer layer(String name) {
    return switch (name) {
      case "least-squares" -> new LinearLayer(new Loss(1, false), 0, false);
      case "squared-hinge" -> new LinearLayer(new Loss(1, true), 0, false);
      case "standardised" -> new LinearLayer(new Loss(1, true), 1, true);
      default -> new KernelLayer(KernelMachine.valueOf(name), 1);
    };
  }

  Map<String, Array> teach(Layer layer) {
    try (Engine engine = Scenes.JOB.openEngine()) {
      return layer instanceof LinearLayer linear
          ? linear.learn(Scenes.JOB, engine, Rows.of(rows), labels, classes)
          : ((KernelLayer) layer).learn(Scenes.JOB, engine, Rows.of(rows), labels, classes);
    }
  }

  /** Returns each part of the layer's output, for each row. */
  static List<List<Array>> outputs(Layer layer, Map<String, Array> learned, Array rows) {
    try (Engine engine = Scenes.JOB.openEngine();
        Scope scope = engine.newScope()) {
      Parts input =
          Parts.of(
              HostRows.upload(scope, IntStream.range(0, rows.shape().rows()).mapToObj(rows::row)));
      return scope.read(
          layer.open(learned, engine::prepare).apply(scope, List.of(input)).tensors());
    }
  }

  static int[] repeated(int size, int classes) {
    int[] sizes = new int[classes];
    Arrays.fill(sizes, size);
    return sizes;
  }
}
