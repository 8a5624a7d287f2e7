package dev.ventral.internal.baseline;

import dev.ventral.engine.Array;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Binary;
import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.FilterBank;
import dev.ventral.engine.op.GatherAt;
import dev.ventral.engine.op.Pool;
import dev.ventral.engine.op.Reduce;
import dev.ventral.engine.op.Reduction;
import dev.ventral.engine.op.Window;
import dev.ventral.image.Image;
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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * The layer type {@code slf-c1}: S1 and C1 of the sparse localised features of Mutch and Lowe
 * (2008). One Gabor size runs over a pyramid of images; neighbouring scales are pooled into levels,
 * and weak orientations are inhibited before and after.
 */
public final class SlfC1Type implements LayerType {
  /** How much smaller each scale of the pyramid is than the one before. */
  static final double SHRINK = Math.pow(2, 0.25);

  /** The pixels between cells. A cell pools two such steps, and the filter overhangs by one. */
  static final int STRIDE = 5;

  private static final int GABOR_SIDE = 11;

  private static final Window CELL = Window.of(2 * STRIDE, STRIDE);

  private static final Setting<Integer> LEVELS =
      Setting.integer("levels", 8, 1, 32, "levels, each from two neighbouring image scales");
  private static final Setting<Integer> ORIENTATIONS =
      Setting.integer("orientations", 12, 1, 32, "Gabor filters, at even angles");

  @Override
  public String name() {
    return "slf-c1";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(LEVELS, ORIENTATIONS);
  }

  @Override
  public Layer create(Settings settings) {
    return new Levels(settings);
  }

  private record Levels(Settings settings) implements Layer, Drawable {
    @Override
    public List<Figure> figures(Context context) {
      return List.of(GaborFigure.of(filters().scales()));
    }

    @Override
    public Figure.Style outputStyle() {
      return Figure.Style.ORIENTATIONS;
    }

    private FilterBank filters() {
      return FilterBank.gabor(settings.get(ORIENTATIONS), GABOR_SIDE);
    }

    @Override
    public Transform open(Map<String, Array> learned, Function<Op, Plan> planner) {
      Plan bank = planner.apply(filters());
      return (scope, inputs) -> {
        Tensor largest = inputs.get(0).only();
        Tensor fine = inhibit(scope, scope.apply(bank, largest));
        List<Image> images = scope.read(largest).stream().map(Image::of).toList();
        List<Tensor> levels = new ArrayList<>();
        while (levels.size() < settings.get(LEVELS)) {
          double divisor = Math.pow(SHRINK, levels.size() + 1);
          Tensor shrunk =
              scope.upload(images.stream().map(image -> shrink(image, divisor)).toList());
          Tensor coarse = inhibit(scope, scope.apply(bank, shrunk));
          Tensor pooled =
              scope.apply(
                  new Pool(CELL, Reduction.MAX),
                  align(scope, fine, fine),
                  align(scope, coarse, fine));
          levels.add(inhibit(scope, pooled));
          fine = coarse;
        }
        return Parts.numbered("level", levels);
      };
    }
  }

  private static Array shrink(Image image, double divisor) {
    return image.pixels(
        (int) Math.max(1, Math.round(image.height() / divisor)),
        (int) Math.max(1, Math.round(image.width() / divisor)),
        1);
  }

  /** Zeroes, at each position, the orientations below the midpoint of the weakest and strongest. */
  private static Tensor inhibit(Scope scope, Tensor map) {
    Tensor weakest = scope.apply(new Reduce(Reduction.MIN, Reduce.Axis.COLUMNS), map);
    Tensor strongest = scope.apply(new Reduce(Reduction.MAX, Reduce.Axis.COLUMNS), map);
    Tensor midpoint =
        scope.apply(Binary.MULTIPLY.with(0.5), scope.apply(Binary.ADD, weakest, strongest));
    try (map;
        Tensor kept = scope.apply(Binary.AT_LEAST, map, midpoint)) {
      return scope.apply(Binary.MULTIPLY, map, kept);
    }
  }

  /** Reads a scale's responses at the positions of the finer scale that whole cells cover. */
  private static Tensor align(Scope scope, Tensor responses, Tensor fine) {
    List<Array> positions = new ArrayList<>();
    for (Shape to : fine.shapes()) {
      Shape from = responses.shapes().get(positions.size());
      positions.add(
          Positions.grid(
              nearest(to.extent(0), from.extent(0)), nearest(to.extent(1), from.extent(1))));
    }
    return scope.apply(
        new GatherAt(Window.POINT, Conditioning.NONE), responses, scope.upload(positions));
  }

  /**
   * Centres the cells on an axis, clear of the filter's border, and maps it onto another length.
   */
  private static int[] nearest(int extent, int otherExtent) {
    int covered = Math.max(extent / STRIDE - 2, 0) * STRIDE;
    int start = (extent - covered + 1) / 2;
    return IntStream.range(start, start + covered)
        .map(pixel -> (int) ((pixel + 0.5) * otherExtent / extent))
        .toArray();
  }
}
