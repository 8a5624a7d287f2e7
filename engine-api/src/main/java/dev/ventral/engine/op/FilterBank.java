package dev.ventral.engine.op;

import dev.ventral.engine.Array;
import dev.ventral.engine.Op;
import dev.ventral.engine.Shape;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Patch-normalised filtering of a gray image at several scales: the S1 layer of HMAX.
 *
 * <p>Takes {@code [h, w, 1]} and gives, for each scale, {@code [h, w, filters]}. The response of a
 * filter f at a pixel is |⟨f, P⟩| / ‖P‖, where P is the square around that pixel, or 0 where ‖P‖ ≤
 * {@code floor}. For side s, the first (s + 1) / 2 and last (s − 1) / 2 rows and columns are 0.
 *
 * @param scales for each scale, {@link Filters} {@code [filters, s, s]} of odd side s
 * @param floor the norm at or below which a patch counts as black
 */
public record FilterBank(List<Array> scales, float floor) implements Op {
  /** Dividing by a smaller norm would amplify noise. */
  private static final float BLACK = 1e-3f;

  /** Checks and copies the list of scales. */
  public FilterBank {
    scales = scales.stream().map(FilterBank::gray).toList();
    if (scales.isEmpty() || !(floor >= 0)) {
      throw new IllegalArgumentException(
          "a filter bank needs a scale and a floor of at least 0, not %d and %s"
              .formatted(scales.size(), floor));
    }
  }

  /** Returns the bank of these scales, with a floor that suits pixels from 0 to 1. */
  public static FilterBank of(Array... scales) {
    return new FilterBank(List.of(scales), BLACK);
  }

  /** Returns the bank of HMAX's {@link Gabor} filters, with one scale for each side. */
  public static FilterBank gabor(int orientations, int... sides) {
    return of(
        IntStream.of(sides)
            .mapToObj(side -> Gabor.ofSide(side).filters(orientations))
            .toArray(Array[]::new));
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

  private static Array gray(Array filters) {
    Shape shape = filters.shape();
    Checks.require(
        Filters.areSquares(shape)
            && shape.extent(1) % 2 == 1
            && (shape.rank() == 3 || shape.columns() == 1),
        () -> "a scale holds square filters of odd side and one channel, not " + shape);
    return filters.reshape(shape.extent(0), shape.extent(1), shape.extent(2));
  }
}
