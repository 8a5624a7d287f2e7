package dev.ventral.internal.baseline;

import dev.ventral.engine.Array;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Binary;
import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.Correlate;
import dev.ventral.engine.op.Reduce;
import dev.ventral.engine.op.Reduction;
import dev.ventral.engine.op.Unary;
import dev.ventral.engine.op.Window;
import dev.ventral.internal.layer.Patches;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * The slf prototypes of one side, ready on an engine.
 *
 * <p>Over the entries m that a prototype p keeps, the squared distance to a window w is ⟨m, w²⟩ −
 * 2⟨p, w⟩ + ‖p‖². So one correlation with a map of values and their squares gives all distances,
 * and adding infinity rules out the windows that are too far from the source.
 */
final class LocalPrototypes {
  /** A level's image is this many strides longer than its count of cells. */
  static final int MARGIN = 3;

  private final Array sources;
  private final double reach;
  private final int side;
  private final float[] squaredNorms;
  private final Plan correlation;

  /**
   * Prepares the correlation.
   *
   * @param prototypes {@code [count, side, side, orientations]}, as {@link #sparsened} gives them
   * @param sources as {@link #sources} gives them
   */
  LocalPrototypes(Array prototypes, Array sources, double reach, Function<Op, Plan> planner) {
    this.sources = sources;
    this.reach = reach;
    this.side = prototypes.shape().extent(1);
    this.squaredNorms = new float[prototypes.shape().extent(0)];
    int channels = prototypes.shape().columns();
    Array filters = Array.zeros(Shape.of(squaredNorms.length, 2 * side * side * channels));
    for (int cell = 0; cell < prototypes.shape().rows(); cell++) {
      int kept = strongest(prototypes.data(), cell, channels);
      float value = prototypes.get(cell, kept);
      filters.data()[2 * cell * channels + kept] = -2 * value;
      filters.data()[(2 * cell + 1) * channels + kept] = 1;
      squaredNorms[cell / (side * side)] += value * value;
    }
    this.correlation = planner.apply(new Correlate(filters, Window.of(side, 1), Conditioning.NONE));
  }

  /** Returns patches with only the strongest orientation of each cell left. */
  static Array sparsened(List<Patches.Patch> patches, int side) {
    Array dense = Patches.rows(patches);
    int channels = dense.shape().columns() / (side * side);
    Array sparse = Array.zeros(Shape.of(patches.size(), side, side, channels));
    for (int cell = 0; cell < sparse.shape().rows(); cell++) {
      int at = cell * channels + strongest(dense.data(), cell, channels);
      sparse.data()[at] = dense.data()[at];
    }
    return sparse;
  }

  /** Returns {@code [count, 3]}: each patch's offset down and across, and its level. */
  static Array sources(List<Patches.Patch> patches, int side) {
    return Array.ofRows(
        patches.stream()
            .map(
                patch ->
                    new float[] {
                      (float) offset(patch.maps(), patch.part(), 0, patch.row(), side),
                      (float) offset(patch.maps(), patch.part(), 1, patch.column(), side),
                      (float) patch.part()
                    })
            .toArray(float[][]::new));
  }

  /**
   * Returns exp(−d² / (2 (side / 4)²)) for the nearest window within reach or, if none is, for a
   * blank one. A 0 there would lie so far from the other values as to encode only the image's
   * shape.
   */
  Tensor similarities(Scope scope, List<Tensor> levels) {
    Tensor least = leastAt(scope, levels, 0);
    for (int level = 1; level < levels.size(); level++) {
      least = scope.apply(Binary.MIN, least, leastAt(scope, levels, level));
    }
    Array norms = Array.of(Shape.of(1, 1, squaredNorms.length), squaredNorms);
    Tensor missing = scope.apply(Binary.AT_LEAST.with(Float.MAX_VALUE), least);
    // Where a window was found, dividing by 0 puts the blank one infinitely far away.
    Tensor blank =
        scope.apply(
            Binary.DIVIDE, scope.upload(Collections.nCopies(least.items(), norms)), missing);
    least = scope.apply(Binary.MIN, least, blank);
    return scope.apply(Unary.EXP, scope.apply(Binary.MULTIPLY.with(-8.0 / (side * side)), least));
  }

  private Tensor leastAt(Scope scope, List<Tensor> levels, int level) {
    List<List<Shape>> images =
        IntStream.range(0, levels.get(0).items())
            .mapToObj(item -> levels.stream().map(map -> map.shapes().get(item)).toList())
            .toList();
    Tensor byRow = scope.upload(images.stream().map(maps -> addend(maps, level, 0)).toList());
    Tensor byColumn = scope.upload(images.stream().map(maps -> addend(maps, level, 1)).toList());
    try (Tensor partial = scope.apply(correlation, levels.get(level));
        Tensor inRows = scope.apply(Binary.ADD, partial, byRow);
        Tensor distances = scope.apply(Binary.ADD, inRows, byColumn)) {
      return scope.apply(new Reduce(Reduction.MIN, Reduce.Axis.ROWS), distances);
    }
  }

  /** Returns, along one axis, half of ‖p‖² where a window is within p's reach, or else infinity. */
  private Array addend(List<Shape> maps, int level, int axis) {
    int windows = Window.of(side, 1).count(maps.get(level).extent(axis));
    int count = squaredNorms.length;
    float[] addend = new float[windows * count];
    for (int window = 0; window < windows; window++) {
      double offset = offset(maps, level, axis, window, side);
      for (int prototype = 0; prototype < count; prototype++) {
        boolean near =
            Math.abs(sources.get(prototype, 2) - level) <= 1
                && Math.abs(sources.get(prototype, axis) - (float) offset) <= reach;
        addend[window * count + prototype] =
            near ? squaredNorms[prototype] / 2 : Float.POSITIVE_INFINITY;
      }
    }
    return Array.of(axis == 0 ? Shape.of(windows, 1, count) : Shape.of(1, windows, count), addend);
  }

  /** Returns how far a window's centre is from the image's, as a share of the longer side. */
  private static double offset(List<Shape> maps, int level, int axis, int window, int side) {
    double cells = window + (side - maps.get(level).extent(axis)) / 2.0;
    return cells
        * Math.pow(SlfC1Type.SHRINK, level)
        / (Math.max(maps.get(0).extent(0), maps.get(0).extent(1)) + MARGIN);
  }

  private static int strongest(float[] values, int cell, int channels) {
    int first = cell * channels;
    return IntStream.range(0, channels)
        .reduce(0, (a, b) -> values[first + b] > values[first + a] ? b : a);
  }
}
