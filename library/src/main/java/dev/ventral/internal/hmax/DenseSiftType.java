package dev.ventral.internal.hmax;

import dev.ventral.engine.Plan;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.DenseSift;
import dev.ventral.layer.Layer;
import dev.ventral.layer.LayerType;
import dev.ventral.layer.Parts;
import dev.ventral.layer.Setting;
import dev.ventral.layer.Settings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The layer type {@code dense-sift}: a map of upright SIFT descriptors for each patch size. */
public final class DenseSiftType implements LayerType {
  private static final Setting<List<Integer>> SIDES =
      Setting.integers(
          "sides", List.of(12, 16), DenseSift.CELLS, 128, "sides of the patches, in pixels");
  private static final Setting<Integer> STRIDE =
      Setting.integer("stride", 2, 1, 128, "step between patches, in pixels");

  @Override
  public String name() {
    return "dense-sift";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(SIDES, STRIDE);
  }

  @Override
  public Layer create(Settings settings) {
    List<Integer> sides = settings.get(SIDES);
    if (Set.copyOf(sides).size() < sides.size()) {
      throw new IllegalArgumentException("sides %s repeat; give each once".formatted(sides));
    }
    return (learned, planner) -> {
      Map<String, Plan> plans = new LinkedHashMap<>();
      sides.forEach(
          side ->
              plans.put("side" + side, planner.apply(new DenseSift(side, settings.get(STRIDE)))));
      return (scope, inputs) -> {
        Map<String, Tensor> maps = new LinkedHashMap<>();
        plans.forEach((name, plan) -> maps.put(name, scope.apply(plan, inputs.get(0).only())));
        return new Parts(maps);
      };
    };
  }
}
