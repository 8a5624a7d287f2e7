package dev.ventral.internal.hmax;

import dev.ventral.engine.Array;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Pool;
import dev.ventral.engine.op.Reduction;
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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The layer type {@code bands}, which is C1: the maximum over each pair of scales and over windows
 * that overlap by half. Band b steps by 4 + b pixels, and its last windows are clipped at the edge.
 */
public final class BandsType implements LayerType {
  private static final int FIRST_STRIDE = 4;

  @Override
  public String name() {
    return "bands";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of();
  }

  @Override
  public Layer create(Settings settings) {
    return new Bands();
  }

  private record Bands() implements Layer, Local, Drawable {
    @Override
    public Transform open(Map<String, Array> learned, Function<Op, Plan> planner) {
      return this::pool;
    }

    @Override
    public Window window(int band) {
      int stride = FIRST_STRIDE + band;
      return new Window(2 * stride, stride, 0, 2 * stride - 1);
    }

    @Override
    public int inputPart(int band) {
      return 2 * band;
    }

    @Override
    public Figure.Style outputStyle() {
      return Figure.Style.ORIENTATIONS;
    }

    private Parts pool(Scope scope, List<Parts> inputs) {
      List<Tensor> scales = inputs.get(0).tensors();
      List<Tensor> bands = new ArrayList<>();
      for (int scale = 0; scale < scales.size(); scale += 2) {
        Pool pool = new Pool(window(bands.size()), Reduction.MAX);
        bands.add(
            scope.apply(
                pool,
                scales.subList(scale, Math.min(scale + 2, scales.size())).toArray(Tensor[]::new)));
      }
      return Parts.numbered("band", bands);
    }
  }
}
