package dev.ventral.internal.hmax;

import dev.ventral.engine.Array;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.op.FilterBank;
import dev.ventral.engine.op.Window;
import dev.ventral.internal.layer.GaborFigure;
import dev.ventral.layer.Drawable;
import dev.ventral.layer.Figure;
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
    return new GaborLayer(settings.get(SCALES), settings.get(ORIENTATIONS));
  }

  private record GaborLayer(int scales, int orientations) implements Layer, Local, Drawable {
    @Override
    public Transform open(Map<String, Array> learned, Function<Op, Plan> planner) {
      Plan bank = planner.apply(filters());
      return (scope, inputs) -> Parts.numbered("scale", scope.run(bank, inputs.get(0).only()));
    }

    @Override
    public Window window(int scale) {
      return Window.of(side(scale), 1).padded();
    }

    @Override
    public List<Figure> figures(Context context) {
      return List.of(GaborFigure.of(filters().scales()));
    }

    @Override
    public Figure.Style outputStyle() {
      return Figure.Style.ORIENTATIONS;
    }

    private FilterBank filters() {
      return FilterBank.gabor(
          orientations, IntStream.range(0, scales).map(GaborLayer::side).toArray());
    }

    private static int side(int scale) {
      return 7 + 2 * scale;
    }
  }
}
