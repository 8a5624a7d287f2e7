package dev.ventral.engine.op;

import dev.ventral.engine.Op;
import dev.ventral.engine.Shape;
import java.util.Arrays;
import java.util.List;

/** Reduces an array, read as a matrix, along one axis. What is reduced keeps an extent of 1. */
public record Reduce(Reduction reduction, Axis axis) implements Op {
  /** What is reduced away. */
  public enum Axis {
    /** Every axis but the last, which leaves one value a column or channel. */
    ROWS,
    /** The last axis, which leaves one value a row or position. */
    COLUMNS
  }

  @Override
  public List<Shape> outputShapes(List<Shape> inputs) {
    Shape input = Checks.only(this, inputs);
    if (axis == Axis.COLUMNS) {
      return List.of(input.withColumns(1));
    }
    int[] ones = new int[input.rank()];
    Arrays.fill(ones, 1);
    return List.of(Shape.of(ones).withColumns(input.columns()));
  }
}
