package dev.ventral.internal.baseline;

import dev.ventral.engine.Array;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Shape;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Correlate;
import dev.ventral.engine.op.Flatten;
import dev.ventral.engine.op.MatMul;
import dev.ventral.engine.op.Normalize;
import dev.ventral.engine.op.PoolPyramid;
import dev.ventral.engine.op.Unary;
import dev.ventral.engine.op.Window;
import dev.ventral.internal.layer.Learned;
import dev.ventral.internal.layer.Patches;
import dev.ventral.internal.layer.PrototypeSource;
import dev.ventral.layer.Layer;
import dev.ventral.layer.LayerType;
import dev.ventral.layer.Learning;
import dev.ventral.layer.Parts;
import dev.ventral.layer.Setting;
import dev.ventral.layer.Settings;
import dev.ventral.layer.Training;
import dev.ventral.layer.Transform;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The layer type {@code words}: counts of k-means words in a spatial pyramid (Lazebnik, Schmid and
 * Ponce 2006), square-rooted and scaled to unit length.
 */
public final class WordsType implements LayerType {
  private static final Setting<Integer> WORDS =
      Setting.integer("words", 1000, 1, 16_384, "words in the vocabulary");
  private static final Setting<List<Integer>> GRIDS =
      Setting.integers(
          "grids", List.of(1, 2, 4), 1, 16, "cells along each side of each grid of the pyramid");
  private static final Setting<Integer> SAMPLES =
      Setting.integer("samples", 50_000, 1, 2_000_000, "descriptors that k-means learns from");
  private static final Setting<Integer> ITERATIONS =
      Setting.integer("iterations", 10, 0, 10_000, "iterations of k-means");

  /** The side of the usual descriptor, for a message. */
  private static final int SIFT_SIDE = 16;

  @Override
  public String name() {
    return "words";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(WORDS, GRIDS, SAMPLES, ITERATIONS, PrototypeSource.FOLDER);
  }

  @Override
  public Layer create(Settings settings) {
    if (settings.get(SAMPLES) < settings.get(WORDS)) {
      throw new IllegalArgumentException(
          "%d samples cannot give %d words; raise samples"
              .formatted(settings.get(SAMPLES), settings.get(WORDS)));
    }
    PrototypeSource origin = new PrototypeSource(settings.get(PrototypeSource.FOLDER));
    PoolPyramid pyramid = new PoolPyramid(settings.get(GRIDS));
    return new Layer() {
      @Override
      public Learning learning() {
        return origin.learning();
      }

      @Override
      public Map<String, Array> learn(Training training) {
        Patches.Request request =
            new Patches.Request(List.of(0), Window.POINT, settings.get(SAMPLES));
        List<Patches.Patch> samples = Patches.cut(origin.images(training), List.of(request)).get(0);
        if (samples.isEmpty()) {
          throw Patches.none(SIFT_SIDE);
        }
        return Map.of(
            "words",
            Vocabulary.learn(
                training, Patches.rows(samples), settings.get(WORDS), settings.get(ITERATIONS)));
      }

      @Override
      public Transform open(Map<String, Array> learned, Function<Op, Plan> planner) {
        Array words = Learned.array(learned, "words");
        Vocabulary vocabulary = new Vocabulary(words, planner.apply(Correlate.rowsWith(words)));
        return (scope, inputs) -> {
          Tensor descriptors = inputs.get(0).only();
          Tensor cells =
              scope.upload(
                  descriptors.shapes().stream().map(map -> membership(pyramid, map)).toList());
          Tensor counts = scope.apply(MatMul.PLAIN, cells, vocabulary.assign(scope, descriptors));
          return Parts.of(
              scope.apply(
                  new Normalize(), scope.apply(new Flatten(), scope.apply(Unary.SQRT, counts))));
        };
      }
    };
  }

  /** Returns {@code [cells, positions]}, with 1 where a cell of the pyramid holds a position. */
  private static Array membership(PoolPyramid pyramid, Shape map) {
    Array membership = Array.zeros(Shape.of(pyramid.cells(), map.rows()));
    int across = map.extent(1);
    int firstCell = 0;
    for (int grid : pyramid.grids()) {
      for (int position = 0; position < map.rows(); position++) {
        int cell =
            PoolPyramid.cellOf(position / across, map.extent(0), grid) * grid
                + PoolPyramid.cellOf(position % across, across, grid);
        membership.data()[(firstCell + cell) * map.rows() + position] = 1;
      }
      firstCell += grid * grid;
    }
    return membership;
  }
}
