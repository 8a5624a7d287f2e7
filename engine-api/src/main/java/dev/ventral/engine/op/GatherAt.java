package dev.ventral.engine.op;

import dev.ventral.engine.Op;
import dev.ventral.engine.Shape;
import java.util.List;

/**
 * Copies out chosen windows of a map.
 *
 * <p>Takes a map {@code [h, w, c]} and positions {@code [..., 2]}, and gives {@code [..., length]}.
 * A position is a whole row and column of the grid that {@link Gather} would give. One outside that
 * grid gives zeros. The windows of a sparse map are stored sparsely, unless they are centred.
 */
public record GatherAt(Window window, Conditioning conditioning) implements Op {
  @Override
  public List<Shape> outputShapes(List<Shape> inputs) {
    Checks.count(this, inputs, 2);
    Shape positions = inputs.get(1);
    Checks.require(
        positions.columns() == 2, () -> "positions are pairs of row and column, not " + positions);
    return List.of(positions.withColumns(window.over(Checks.map(this, inputs.get(0))).columns()));
  }
}
