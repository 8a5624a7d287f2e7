package dev.ventral.internal.hmp;

import dev.ventral.engine.op.PoolPyramid;
import dev.ventral.layer.Layer;
import dev.ventral.layer.LayerType;
import dev.ventral.layer.Setting;
import dev.ventral.layer.Settings;
import java.util.List;

/** The layer type {@code pyramid}: codes pooled over coarse grids into one normalised vector. */
public final class PyramidType implements LayerType {
  private static final Setting<List<Integer>> GRIDS =
      Setting.integers("grids", List.of(1, 2, 4), 1, 16, "cells along each side of each grid");
  private static final Setting<Double> FLOOR =
      Setting.number("floor", 0, 0, 100, "above 0, each code is first divided by max(norm, floor)");

  @Override
  public String name() {
    return "pyramid";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(GRIDS, FLOOR);
  }

  @Override
  public Layer create(Settings settings) {
    return new PyramidLayer(new PoolPyramid(settings.get(GRIDS), settings.get(FLOOR).floatValue()));
  }
}
