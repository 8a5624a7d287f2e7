package dev.ventral.engine.op;

import dev.ventral.engine.Op;
import dev.ventral.engine.Shape;
import java.util.List;
import java.util.Set;

/**
 * Reduces each channel over a sliding window and over all inputs: over space and scale.
 *
 * <p>One or more maps of one shape {@code [h, w, c]} give {@code [down, across, c]}. Padding takes
 * no part, so a window at the edge is clipped.
 */
public record Pool(Window window, Reduction reduction) implements Op {
  /** Returns max pooling over the windows that lie wholly in the map. */
  public static Pool max(int side, int stride) {
    return new Pool(Window.of(side, stride), Reduction.MAX);
  }

  /** Returns sum pooling over the windows that lie wholly in the map. */
  public static Pool sum(int side, int stride) {
    return new Pool(Window.of(side, stride), Reduction.SUM);
  }

  @Override
  public List<Shape> outputShapes(List<Shape> inputs) {
    Checks.require(
        Set.copyOf(inputs).size() == 1,
        () -> "%s takes maps of one shape, not %s".formatted(this, inputs));
    Shape map = Checks.map(this, inputs.get(0));
    return List.of(window.over(map).withColumns(map.columns()));
  }
}
