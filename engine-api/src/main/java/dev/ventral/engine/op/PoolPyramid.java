package dev.ventral.engine.op;

import dev.ventral.engine.Op;
import dev.ventral.engine.Shape;
import java.util.Collections;
import java.util.List;

/**
 * Signed max pooling of codes over a spatial pyramid.
 *
 * <p>{@code [h, w, m]} gives {@code [cells, 2m]}, with signs split as in {@link PoolCells}. Grids
 * come in the order given, and their cells row by row. An empty cell is zero.
 *
 * @param grids the number of cells along each side of each grid
 */
public record PoolPyramid(List<Integer> grids) implements Op {
  /** Checks and copies the grids. */
  public PoolPyramid {
    grids = List.copyOf(grids);
    if (grids.isEmpty() || Collections.min(grids) < 1) {
      throw new IllegalArgumentException("a pyramid needs grids of at least 1 cell, not " + grids);
    }
  }

  /** Returns the grid row, or column, that holds one of {@code extent} rows or columns. */
  public static int cellOf(int index, int extent, int grid) {
    return (grid * (index + 1) - 1) / extent;
  }

  /** Returns the number of cells in all grids. */
  public int cells() {
    return grids.stream().mapToInt(grid -> grid * grid).sum();
  }

  @Override
  public List<Shape> outputShapes(List<Shape> inputs) {
    return List.of(Shape.of(cells(), 2 * Checks.map(this, Checks.only(this, inputs)).columns()));
  }
}
