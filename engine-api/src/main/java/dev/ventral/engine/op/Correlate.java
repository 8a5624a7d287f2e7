package dev.ventral.engine.op;

import dev.ventral.engine.Array;
import dev.ventral.engine.Op;
import dev.ventral.engine.Shape;
import java.util.List;

/**
 * Takes the inner product of every window with every filter.
 *
 * <p>{@code [h, w, c]} gives {@code [down, across, m]}. With {@link Window#POINT} this multiplies a
 * matrix {@code [n, length]} by the transposed filters.
 *
 * @param filters {@code [m, length]}
 */
public record Correlate(Array filters, Window window, Conditioning conditioning) implements Op {
  /** Checks that the filters are a matrix. */
  public Correlate {
    Checks.matrix("filters", filters);
  }

  /** Returns the operation that multiplies rows, or positions, by the transposed filters. */
  public static Correlate rowsWith(Array filters) {
    return new Correlate(filters, Window.POINT, Conditioning.NONE);
  }

  @Override
  public List<Shape> outputShapes(List<Shape> inputs) {
    Shape windows = Checks.windowsLike("filters", filters, window, Checks.only(this, inputs));
    return List.of(windows.withColumns(filters.shape().rows()));
  }
}
