package dev.ventral.internal.hmax;

import dev.ventral.engine.Array;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Concat;
import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.DenseSift;
import dev.ventral.engine.op.GatherAt;
import dev.ventral.engine.op.Window;
import dev.ventral.internal.layer.Positions;
import dev.ventral.internal.sparse.Workspace;
import dev.ventral.layer.Drawable;
import dev.ventral.layer.Figure;
import dev.ventral.layer.Layer;
import dev.ventral.layer.LayerType;
import dev.ventral.layer.Local;
import dev.ventral.layer.Parts;
import dev.ventral.layer.Setting;
import dev.ventral.layer.Settings;
import dev.ventral.layer.Transform;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The layer type {@code dense-sift}: a map of upright SIFT descriptors for each patch size. */
public final class DenseSiftType implements LayerType {
  private static final Setting<List<Integer>> SIDES =
      Setting.integers(
          "sides", List.of(12, 16), DenseSift.CELLS, 128, "sides of the patches, in pixels");
  private static final Setting<Integer> STRIDE =
      Setting.integer("stride", 2, 1, 128, "step between patches, in pixels");
  private static final Setting<Boolean> NESTED =
      Setting.flag("nested", false, "join the descriptors of all sides round each centre");
  private static final GatherAt POINTS = new GatherAt(Window.POINT, Conditioning.NONE);

  @Override
  public String name() {
    return "dense-sift";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(SIDES, STRIDE, NESTED);
  }

  @Override
  public Layer create(Settings settings) {
    List<Integer> sides = settings.get(SIDES);
    if (Set.copyOf(sides).size() < sides.size()) {
      throw new IllegalArgumentException("sides %s repeat; give each once".formatted(sides));
    }
    int stride = settings.get(STRIDE);
    int largest = Collections.max(sides);
    boolean nested = settings.get(NESTED);
    if (nested && sides.stream().anyMatch(side -> (largest - side) % (2 * stride) != 0)) {
      throw new IllegalArgumentException(
          "patches of sides %s at stride %d share no centres; nested sides must differ by multiples of twice the stride"
              .formatted(sides, stride));
    }
    return new SiftLayer(sides, stride, nested);
  }

  private record SiftLayer(List<Integer> sides, int stride, boolean nested)
      implements Layer, Local, Drawable {
    @Override
    public Figure.Style outputStyle() {
      return Figure.Style.GRADIENTS;
    }

    @Override
    public Window window(int part) {
      return Window.of(nested ? Collections.max(sides) : sides.get(part), stride);
    }

    @Override
    public Transform open(Map<String, Array> learned, Function<Op, Plan> planner) {
      List<Plan> plans =
          sides.stream().map(side -> planner.apply(new DenseSift(side, stride))).toList();
      return (scope, inputs) -> {
        Map<String, Tensor> maps = new LinkedHashMap<>();
        for (int i = 0; i < sides.size(); i++) {
          maps.put("side" + sides.get(i), scope.apply(plans.get(i), inputs.get(0).only()));
        }
        return nested ? Parts.of(nest(scope, List.copyOf(maps.values()))) : new Parts(maps);
      };
    }

    /** Joins the descriptors that share a centre, wherever the largest patch fits. */
    private Tensor nest(Scope scope, List<Tensor> maps) {
      int largest = Collections.max(sides);
      List<Shape> grids = maps.get(sides.indexOf(largest)).shapes();
      try (Workspace work = new Workspace(scope)) {
        Tensor[] centred = maps.stream().map(work::hold).toArray(Tensor[]::new);
        for (int i = 0; i < centred.length; i++) {
          int margin = (largest - sides.get(i)) / (2 * stride);
          if (margin > 0) {
            List<Array> positions = grids.stream().map(grid -> inside(grid, margin)).toList();
            centred[i] = work.apply(POINTS, centred[i], work.upload(positions));
          }
        }
        return scope.apply(new Concat(), centred);
      }
    }
  }

  private static Array inside(Shape grid, int margin) {
    return Positions.grid(
        IntStream.range(margin, margin + grid.extent(0)).toArray(),
        IntStream.range(margin, margin + grid.extent(1)).toArray());
  }
}
