package dev.ventral.engine.op;

import dev.ventral.engine.Array;
import dev.ventral.engine.Op;
import dev.ventral.engine.Precision;
import dev.ventral.engine.Shape;
import java.util.List;

/**
 * Takes the inner product of every window with every filter.
 *
 * <p>{@code [h, w, c]} gives {@code [down, across, m]}. With {@link Window#POINT} this multiplies a
 * matrix {@code [n, length]} by the transposed filters.
 *
 * @param filters {@code [m, length]}; square {@link Filters} of the window's side become such rows
 * @param exact whether it is computed in float32 even at {@link Precision#FAST}
 */
public record Correlate(Array filters, Window window, Conditioning conditioning, boolean exact)
    implements Op {
  /** Checks the filters against the window. */
  public Correlate {
    filters = Filters.rows("filters", filters, window);
  }

  /** Makes a correlation at the engine's precision. */
  public Correlate(Array filters, Window window, Conditioning conditioning) {
    this(filters, window, conditioning, false);
  }

  /** Returns the correlation with square {@link Filters} wherever they lie wholly in the input. */
  public static Correlate of(Array filters) {
    return new Correlate(filters, Filters.window(filters), Conditioning.NONE);
  }

  /** Returns the operation that multiplies rows, or positions, by the transposed filters. */
  public static Correlate rowsWith(Array filters) {
    return new Correlate(filters, Window.POINT, Conditioning.NONE);
  }

  /** Sets the step between neighbouring windows. */
  public Correlate withStride(int stride) {
    return withWindow(window.withStride(stride));
  }

  /** Pads the input with zeros, so that at a stride of 1 the output has its height and width. */
  public Correlate padded() {
    return withWindow(window.padded());
  }

  /** Sets what is done to each window first. */
  public Correlate withConditioning(Conditioning conditioning) {
    return new Correlate(filters, window, conditioning, exact);
  }

  /** Returns this correlation in float32, whatever the engine's precision. */
  public Correlate exactly() {
    return new Correlate(filters, window, conditioning, true);
  }

  @Override
  public List<Shape> outputShapes(List<Shape> inputs) {
    Shape windows = Checks.windowsLike("filters", filters, window, Checks.only(this, inputs));
    return List.of(windows.withColumns(filters.shape().rows()));
  }

  private Correlate withWindow(Window window) {
    return new Correlate(filters, window, conditioning, exact);
  }
}
