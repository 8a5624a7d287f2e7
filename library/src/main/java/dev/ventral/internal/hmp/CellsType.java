package dev.ventral.internal.hmp;

import dev.ventral.engine.Array;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.op.PoolCells;
import dev.ventral.engine.op.Window;
import dev.ventral.layer.Layer;
import dev.ventral.layer.LayerType;
import dev.ventral.layer.Local;
import dev.ventral.layer.Parts;
import dev.ventral.layer.Setting;
import dev.ventral.layer.Settings;
import dev.ventral.layer.Transform;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The layer type {@code cells}: signed max pooling of codes over small squares. */
public final class CellsType implements LayerType {
  private static final Setting<Integer> SIDE =
      Setting.integer("side", 4, 1, 128, "side of a cell, in code positions");

  @Override
  public String name() {
    return "cells";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(SIDE);
  }

  @Override
  public Layer create(Settings settings) {
    return new Cells(settings.get(SIDE));
  }

  private record Cells(int side) implements Layer, Local {
    @Override
    public Transform open(Map<String, Array> learned, Function<Op, Plan> planner) {
      Plan pool = planner.apply(new PoolCells(side));
      return (scope, inputs) -> Parts.of(scope.apply(pool, inputs.get(0).only()));
    }

    @Override
    public Window window(int part) {
      return Window.of(side, side);
    }
  }
}
