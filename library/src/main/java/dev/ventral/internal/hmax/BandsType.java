package dev.ventral.internal.hmax;

import dev.ventral.engine.Scope;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Pool;
import dev.ventral.engine.op.Reduction;
import dev.ventral.engine.op.Window;
import dev.ventral.layer.Layer;
import dev.ventral.layer.LayerType;
import dev.ventral.layer.Parts;
import dev.ventral.layer.Setting;
import dev.ventral.layer.Settings;
import java.util.ArrayList;
import java.util.List;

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
    return (learned, planner) -> BandsType::pool;
  }

  private static Parts pool(Scope scope, List<Parts> inputs) {
    List<Tensor> scales = inputs.get(0).tensors();
    List<Tensor> bands = new ArrayList<>();
    for (int scale = 0; scale < scales.size(); scale += 2) {
      int stride = FIRST_STRIDE + bands.size();
      Pool pool = new Pool(new Window(2 * stride, stride, 0, 2 * stride - 1), Reduction.MAX);
      bands.add(
          scope.apply(
              pool,
              scales.subList(scale, Math.min(scale + 2, scales.size())).toArray(Tensor[]::new)));
    }
    return Parts.numbered("band", bands);
  }
}
