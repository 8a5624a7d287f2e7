package dev.ventral.internal.hmp;

import dev.ventral.engine.Array;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Correlate;
import dev.ventral.engine.op.Window;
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

/** The layer type {@code gray}: the luma of an RGB image, so that paths can share one upload. */
public final class GrayType implements LayerType {
  @Override
  public String name() {
    return "gray";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of();
  }

  @Override
  public Layer create(Settings settings) {
    return new Luma();
  }

  private record Luma() implements Layer, Local, Drawable {
    @Override
    public Window window(int part) {
      return Window.POINT;
    }

    @Override
    public Figure.Style outputStyle() {
      return Figure.Style.PIXELS;
    }

    @Override
    public Transform open(Map<String, Array> learned, Function<Op, Plan> planner) {
      Plan luma =
          planner.apply(Correlate.rowsWith(Array.ofRows(new float[] {0.299f, 0.587f, 0.114f})));
      return (scope, inputs) -> {
        Tensor image = inputs.get(0).only();
        boolean alreadyGray = image.shapes().get(0).columns() == 1;
        return Parts.of(alreadyGray ? image : scope.apply(luma, image));
      };
    }
  }
}
