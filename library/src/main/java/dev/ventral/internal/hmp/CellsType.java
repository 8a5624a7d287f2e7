package dev.ventral.internal.hmp;

import dev.ventral.engine.Array;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.op.PoolCells;
import dev.ventral.engine.op.Window;
import dev.ventral.layer.Layer;
import dev.ventral.layer.LayerType;
import dev.ventral.layer.Local;
import dev.ventral.layer.Setting;
import dev.ventral.layer.Settings;
import dev.ventral.layer.Transform;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The layer type {@code cells}: signed max pooling of codes over small squares. */
public final class CellsType implements LayerType {
  private static final Setting<Integer> SIDE =
      Setting.integer("side", 4, 1, 128, "side of a cell, in code positions");
  private static final Setting<Integer> OFFSETS =
      Setting.integer(
          "offsets", 1, 1, 16, "grids of cells, each shifted further along the diagonal");

  @Override
  public String name() {
    return "cells";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(SIDE, OFFSETS);
  }

  @Override
  public Layer create(Settings settings) {
    int side = settings.get(SIDE);
    int offsets = settings.get(OFFSETS);
    if (offsets > side) {
      throw new IllegalArgumentException(
          "%d offsets do not fit cells of side %d; choose 1 to %2$d".formatted(offsets, side));
    }
    return new Cells(
        IntStream.range(0, offsets)
            .mapToObj(offset -> new PoolCells(side, offset * side / offsets))
            .toList());
  }

  /** Gives a part for each part of the input and each grid. */
  private record Cells(List<PoolCells> grids) implements Layer, Local {
    @Override
    public Transform open(Map<String, Array> learned, Function<Op, Plan> planner) {
      List<Plan> pools = grids.stream().map(planner).toList();
      return (scope, inputs) ->
          Offsets.parts(
              inputs.get(0).tensors().stream()
                  .flatMap(codes -> pools.stream().map(pool -> scope.apply(pool, codes)))
                  .toList());
    }

    @Override
    public Window window(int part) {
      return grids.get(part % grids.size()).window();
    }

    @Override
    public int inputPart(int part) {
      return part / grids.size();
    }
  }
}
