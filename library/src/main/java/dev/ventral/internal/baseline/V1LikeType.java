package dev.ventral.internal.baseline;

import dev.ventral.engine.Array;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Binary;
import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.Filters;
import dev.ventral.engine.op.GatherAt;
import dev.ventral.engine.op.Pool;
import dev.ventral.engine.op.Reduce;
import dev.ventral.engine.op.Reduction;
import dev.ventral.engine.op.Unary;
import dev.ventral.engine.op.Window;
import dev.ventral.internal.layer.GaborFigure;
import dev.ventral.internal.layer.Positions;
import dev.ventral.layer.Drawable;
import dev.ventral.layer.Figure;
import dev.ventral.layer.Layer;
import dev.ventral.layer.LayerType;
import dev.ventral.layer.Parts;
import dev.ventral.layer.Setting;
import dev.ventral.layer.Settings;
import dev.ventral.layer.Transform;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * The layer type {@code v1like}: configuration A of Pinto, Cox and DiCarlo (2008). A gray image
 * gives {@code [30, 30, 96]} box sums of locally normalised Gabor responses, whose channels are 16
 * angles for each of 6 periods. All filtering pads with zeros and keeps the size.
 */
public final class V1LikeType implements LayerType {
  private static final List<Integer> PERIODS = List.of(2, 3, 4, 6, 11, 18);
  private static final int ANGLES = 16;
  private static final int RADIUS = 21;
  private static final int GRID = 30;
  private static final Pool NEIGHBOURHOOD = new Pool(around(1), Reduction.SUM);
  private static final Pool BOX = new Pool(around(8), Reduction.SUM);
  private static final Reduce OVER_CHANNELS = new Reduce(Reduction.SUM, Reduce.Axis.COLUMNS);

  /** Keeps a black image from being divided by zero. */
  private static final double LEAST_DEVIATION = 1e-6;

  @Override
  public String name() {
    return "v1like";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of();
  }

  @Override
  public Layer create(Settings settings) {
    return new BoxSums();
  }

  private record BoxSums() implements Layer, Drawable {
    @Override
    public List<Figure> figures(Context context) {
      return List.of(GaborFigure.of(List.of(filters())));
    }

    @Override
    public Transform open(Map<String, Array> learned, Function<Op, Plan> planner) {
      WideFilters bank = new WideFilters(filters(), planner);
      return (scope, inputs) -> {
        Tensor image = inputs.get(0).only();
        // The scale of a box average is lost in standardising, so its sum serves.
        Tensor maps =
            normaliseLocally(scope, standardise(scope, scope.apply(NEIGHBOURHOOD, image)));
        maps = consume(scope, Binary.MAX.with(0), bank.correlate(scope, maps));
        maps = consume(scope, Binary.MIN.with(1), maps);
        try (Tensor sums = consume(scope, BOX, normaliseLocally(scope, maps))) {
          Tensor grid =
              scope.upload(
                  image.shapes().stream()
                      .map(
                          shape -> Positions.grid(spread(shape.extent(0)), spread(shape.extent(1))))
                      .toList());
          return Parts.of(scope.apply(new GatherAt(Window.POINT, Conditioning.NONE), sums, grid));
        }
      };
    }
  }

  /** Returns the filters, turned by half a circle since the engine correlates. */
  private static Array filters() {
    return Filters.normalised(
        PERIODS.size() * ANGLES,
        2 * RADIUS + 1,
        (filter, x, y) -> {
          double angle = Math.PI * (filter % ANGLES) / ANGLES;
          // The phase is measured from the corner, and the envelope from the centre.
          double along = (RADIUS - x) * Math.cos(angle) + (RADIUS - y) * Math.sin(angle);
          return Math.exp(-Math.PI * (x * x + y * y) / (RADIUS * RADIUS))
              * Math.cos(2 * Math.PI * along / PERIODS.get(filter / ANGLES));
        });
  }

  private static Tensor standardise(Scope scope, Tensor image) {
    Tensor centred = scope.apply(Binary.SUBTRACT, image, mean(scope, image));
    Tensor deviation =
        scope.apply(Unary.SQRT, mean(scope, scope.apply(Binary.MULTIPLY, centred, centred)));
    return scope.apply(
        Binary.DIVIDE, centred, scope.apply(Binary.MAX.with(LEAST_DEVIATION), deviation));
  }

  private static Tensor mean(Scope scope, Tensor image) {
    Tensor pixels =
        scope.upload(
            image.shapes().stream()
                .map(shape -> Array.of(Shape.of(1, 1, 1), new float[] {(float) shape.rows()}))
                .toList());
    return scope.apply(
        Binary.DIVIDE, scope.apply(new Reduce(Reduction.SUM, Reduce.Axis.ROWS), image), pixels);
  }

  /**
   * Subtracts the mean of the 3 × 3 neighbourhood, over all channels, and divides by that centred
   * neighbourhood's norm if it exceeds 1. Frees the maps.
   */
  private static Tensor normaliseLocally(Scope scope, Tensor maps) {
    Tensor sum = scope.apply(NEIGHBOURHOOD, scope.apply(OVER_CHANNELS, maps));
    Tensor squares =
        scope.apply(
            NEIGHBOURHOOD, consume(scope, OVER_CHANNELS, scope.apply(Binary.MULTIPLY, maps, maps)));
    Tensor mean = scope.apply(Binary.DIVIDE.with(9 * maps.shapes().get(0).columns()), sum);
    Tensor energy = scope.apply(Binary.SUBTRACT, squares, scope.apply(Binary.MULTIPLY, sum, mean));
    Tensor norm = scope.apply(Unary.SQRT, scope.apply(Binary.MAX.with(1), energy));
    return consume(scope, Binary.DIVIDE, consume(scope, Binary.SUBTRACT, maps, mean), norm);
  }

  /** Runs an operation and frees its first input, since a map of all responses takes 6 MB. */
  private static Tensor consume(Scope scope, Op op, Tensor... inputs) {
    Tensor output = scope.apply(op, inputs);
    inputs[0].close();
    return output;
  }

  /** Returns evenly spaced positions, rounded down, with both ends among them. */
  private static int[] spread(int extent) {
    return IntStream.range(0, GRID).map(index -> index * (extent - 1) / (GRID - 1)).toArray();
  }

  private static Window around(int radius) {
    return new Window(2 * radius + 1, 1, radius, radius);
  }
}
