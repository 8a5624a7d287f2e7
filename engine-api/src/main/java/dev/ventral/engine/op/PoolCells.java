package dev.ventral.engine.op;

import dev.ventral.engine.Op;
import dev.ventral.engine.Shape;
import java.util.List;

/**
 * Signed max pooling of codes over square cells that do not overlap.
 *
 * <p>{@code [h, w, m]} gives {@code [(h + padding) / side, (w + padding) / side, 2m]}, stored
 * sparsely: each atom's largest max(x, 0), then each atom's largest max(−x, 0). Leftover rows and
 * columns are dropped.
 *
 * @param padding empty rows and columns added above and to the left, which shift the cells
 */
public record PoolCells(int side, int padding) implements Op {
  /** Checks the side and the padding. */
  public PoolCells {
    if (side < 1) {
      throw new IllegalArgumentException("a cell's side must be at least 1, not " + side);
    }
    if (padding < 0 || padding >= side) {
      throw new IllegalArgumentException(
          "padding %d does not fit cells of side %d; choose 0 to %d"
              .formatted(padding, side, side - 1));
    }
  }

  /** Starts the cells at the top left corner. */
  public PoolCells(int side) {
    this(side, 0);
  }

  /** Returns the positions that each cell pools. */
  public Window window() {
    return new Window(side, side, padding, 0);
  }

  @Override
  public List<Shape> outputShapes(List<Shape> inputs) {
    Shape codes = Checks.map(this, Checks.only(this, inputs));
    Window cell = window();
    return List.of(
        Shape.of(cell.count(codes.extent(0)), cell.count(codes.extent(1)), 2 * codes.columns()));
  }
}
