package dev.ventral.engine.op;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import java.util.Arrays;

/**
 * Makes square filters.
 *
 * <p>{@link Correlate}, {@link FilterBank} and {@link Omp} all take filters, or atoms, as {@code
 * [count, side, side, channels]}, or as {@code [count, side, side]} for one channel.
 */
public final class Filters {
  /** The value of each filter at a column offset x and a row offset y from its centre. */
  @FunctionalInterface
  public interface Profile {
    /** Returns one tap of one filter. */
    double at(int filter, int x, int y);
  }

  private Filters() {}

  /** Samples filters {@code [count, side, side]}, and gives each zero mean and unit norm. */
  public static Array normalised(int count, int side, Profile profile) {
    Checks.require(
        count > 0 && side > 0,
        () ->
            "the count and side of filters must be positive, not %d and %d".formatted(count, side));
    Array filters = Array.zeros(Shape.of(count, side, side));
    double[] taps = new double[side * side];
    for (int index = 0; index < count; index++) {
      int filter = index;
      Arrays.setAll(taps, tap -> profile.at(filter, tap % side - side / 2, tap / side - side / 2));
      double mean = Arrays.stream(taps).average().orElseThrow();
      double norm = Math.sqrt(Arrays.stream(taps).map(tap -> (tap - mean) * (tap - mean)).sum());
      Checks.require(norm > 0, () -> "filter %d is constant or not finite".formatted(filter));
      for (int tap = 0; tap < taps.length; tap++) {
        filters.data()[filter * taps.length + tap] = (float) ((taps[tap] - mean) / norm);
      }
    }
    return filters;
  }

  /** Returns the window that fits filters, at every position; for a matrix, its rows. */
  static Window window(Array filters) {
    return areSquares(filters.shape()) ? Window.of(filters.shape().extent(1), 1) : Window.POINT;
  }

  /** Returns filters for a window as the rows of a matrix, which they may be already. */
  static Array rows(String name, Array filters, Window window) {
    Shape shape = filters.shape();
    if (shape.rank() == 2) {
      Checks.matrix(name, filters);
      return filters;
    }
    Checks.require(
        areSquares(shape),
        () ->
            "%s must be [count, side, side], [count, side, side, channels] or [count, length], not %s"
                .formatted(name, shape));
    Checks.require(
        shape.extent(1) == window.side(),
        () -> "%s %s do not fit a window of side %d".formatted(name, shape, window.side()));
    return filters.reshape(shape.extent(0), (int) (shape.size() / shape.extent(0)));
  }

  static boolean areSquares(Shape shape) {
    return (shape.rank() == 3 || shape.rank() == 4)
        && shape.size() > 0
        && shape.extent(1) == shape.extent(2);
  }
}
