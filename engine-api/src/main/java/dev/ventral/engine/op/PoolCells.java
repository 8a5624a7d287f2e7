package dev.ventral.engine.op;

import dev.ventral.engine.Op;
import dev.ventral.engine.Shape;
import java.util.List;

/**
 * Signed max pooling of codes over square cells that do not overlap.
 *
 * <p>{@code [h, w, m]} gives {@code [h / side, w / side, 2m]}, stored sparsely: each atom's largest
 * max(x, 0), then each atom's largest max(−x, 0). Leftover rows and columns are dropped.
 */
public record PoolCells(int side) implements Op {
  /** Checks the side. */
  public PoolCells {
    if (side < 1) {
      throw new IllegalArgumentException("a cell's side must be at least 1, not " + side);
    }
  }

  @Override
  public List<Shape> outputShapes(List<Shape> inputs) {
    Shape codes = Checks.map(this, Checks.only(this, inputs));
    return List.of(Shape.of(codes.extent(0) / side, codes.extent(1) / side, 2 * codes.columns()));
  }
}
