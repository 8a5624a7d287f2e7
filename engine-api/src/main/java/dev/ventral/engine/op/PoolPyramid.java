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
 * @param floor if above 0, each code is first divided by the larger of this and its norm
 */
public record PoolPyramid(List<Integer> grids, float floor) implements Op {
  /** Checks and copies the grids. */
  public PoolPyramid {
    grids = List.copyOf(grids);
    if (grids.isEmpty() || Collections.min(grids) < 1) {
      throw new IllegalArgumentException("a pyramid needs grids of at least 1 cell, not " + grids);
    }
    if (!Float.isFinite(floor) || floor < 0) {
      throw new IllegalArgumentException(
          "a pyramid's floor must be finite and at least 0, not " + floor);
    }
  }

  /** Pools the codes as they are. */
  public PoolPyramid(List<Integer> grids) {
    this(grids, 0);
  }

  /** Returns what the weights of a code with this sum of squares are multiplied by. */
  public float scaleFor(double squares) {
    return floor == 0 ? 1 : (float) (1 / Math.max(floor, Math.sqrt(squares)));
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
