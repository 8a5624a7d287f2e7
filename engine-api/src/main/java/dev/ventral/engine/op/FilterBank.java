package dev.ventral.engine.op;

import dev.ventral.engine.Array;
import dev.ventral.engine.Op;
import dev.ventral.engine.Shape;
import java.util.List;

/**
 * Patch-normalised filtering of a gray image at several scales: the S1 layer of HMAX.
 *
 * <p>Takes {@code [h, w, 1]} and gives, for each scale, {@code [h, w, filters]}. The response of a
 * filter f at a pixel is |⟨f, P⟩| / ‖P‖, where P is the square around that pixel, or 0 where ‖P‖ ≤
 * {@code floor}. For side s, the first (s + 1) / 2 and last (s − 1) / 2 rows and columns are 0.
 *
 * @param scales for each scale, filters {@code [filters, s, s]} of odd side s
 * @param floor the norm at or below which a patch counts as black
 */
public record FilterBank(List<Array> scales, float floor) implements Op {
  /** Checks and copies the list of scales. */
  public FilterBank {
    scales = List.copyOf(scales);
    if (scales.isEmpty() || !(floor >= 0)) {
      throw new IllegalArgumentException(
          "a filter bank needs a scale and a floor of at least 0, not %d and %s"
              .formatted(scales.size(), floor));
    }
    for (Array filters : scales) {
      Shape shape = filters.shape();
      Checks.require(
          shape.rank() == 3
              && shape.size() > 0
              && shape.extent(1) == shape.columns()
              && shape.columns() % 2 == 1,
          () -> "a scale holds square filters of odd side, not " + shape);
    }
  }

  @Override
  public List<Shape> outputShapes(List<Shape> inputs) {
    Shape image = Checks.grayImage(this, inputs);
    return scales.stream().map(filters -> image.withColumns(filters.shape().extent(0))).toList();
  }

  @Override
  public int outputCount() {
    return scales.size();
  }
}
