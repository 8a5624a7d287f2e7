package dev.ventral.internal.hmp;

import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Flatten;
import dev.ventral.engine.op.Normalize;
import dev.ventral.engine.op.PoolPyramid;
import dev.ventral.layer.Layer;
import dev.ventral.layer.LayerType;
import dev.ventral.layer.Parts;
import dev.ventral.layer.Setting;
import dev.ventral.layer.Settings;
import java.util.List;

/** The layer type {@code pyramid}: codes pooled over coarse grids into one normalised vector. */
public final class PyramidType implements LayerType {
  /** The grids of the pyramid. */
  public static final Setting<List<Integer>> GRIDS =
      Setting.integers("grids", List.of(1, 2, 4), 1, 16, "cells along each side of each grid");

  @Override
  public String name() {
    return "pyramid";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(GRIDS);
  }

  @Override
  public Layer create(Settings settings) {
    List<Op> steps = List.of(new PoolPyramid(settings.get(GRIDS)), new Flatten(), new Normalize());
    return (learned, planner) -> {
      List<Plan> plans = steps.stream().map(planner).toList();
      return (scope, inputs) -> {
        Tensor values = inputs.get(0).only();
        for (Plan plan : plans) {
          values = scope.apply(plan, values);
        }
        return Parts.of(values);
      };
    };
  }
}
