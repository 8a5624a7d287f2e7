package dev.ventral.internal.hmax;

import dev.ventral.engine.Array;
import dev.ventral.engine.Plan;
import dev.ventral.engine.op.FilterBank;
import dev.ventral.internal.layer.Gabor;
import dev.ventral.layer.Layer;
import dev.ventral.layer.LayerType;
import dev.ventral.layer.Parts;
import dev.ventral.layer.Setting;
import dev.ventral.layer.Settings;
import java.util.List;
import java.util.stream.IntStream;

/** The layer type {@code gabor}, which is S1: one map of normalised responses for each scale. */
public final class GaborType implements LayerType {
  private static final Setting<Integer> SCALES =
      Setting.integer("scales", 16, 1, 32, "filter sizes, which are 7, 9, 11 and so on");
  private static final Setting<Integer> ORIENTATIONS =
      Setting.integer(
          "orientations", 4, 1, 32, "filters of each size, at even angles from 90 degrees");

  @Override
  public String name() {
    return "gabor";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(SCALES, ORIENTATIONS);
  }

  @Override
  public Layer create(Settings settings) {
    return (learned, planner) -> {
      List<Array> scales =
          IntStream.range(0, settings.get(SCALES))
              .mapToObj(scale -> Gabor.filters(scale, settings.get(ORIENTATIONS)))
              .toList();
      Plan bank = planner.apply(new FilterBank(scales, Gabor.BLACK));
      return (scope, inputs) -> Parts.numbered("scale", scope.run(bank, inputs.get(0).only()));
    };
  }
}
