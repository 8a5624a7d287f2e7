package dev.ventral.internal.hmp;

import dev.ventral.engine.Plan;
import dev.ventral.engine.op.PoolCells;
import dev.ventral.layer.Layer;
import dev.ventral.layer.LayerType;
import dev.ventral.layer.Parts;
import dev.ventral.layer.Setting;
import dev.ventral.layer.Settings;
import java.util.List;

/** The layer type {@code cells}: signed max pooling of codes over small squares. */
public final class CellsType implements LayerType {
  /** The side of a cell. */
  public static final Setting<Integer> SIDE =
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
    return (learned, planner) -> {
      Plan pool = planner.apply(new PoolCells(settings.get(SIDE)));
      return (scope, inputs) -> Parts.of(scope.apply(pool, inputs.get(0).only()));
    };
  }
}
