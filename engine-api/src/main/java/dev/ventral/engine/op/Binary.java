package dev.ventral.engine.op;

import dev.ventral.engine.Op;
import dev.ventral.engine.Shape;
import java.util.List;
import java.util.function.Supplier;

/**
 * A function of matching elements of two arrays of one rank.
 *
 * <p>Along an axis where one input has extent 1, it is repeated to match the other. NaN gives NaN,
 * except in {@link #AT_LEAST}.
 */
public enum Binary implements Op {
  /** x + y. */
  ADD,
  /** x − y. */
  SUBTRACT,
  /** x y. */
  MULTIPLY,
  /** x / y. */
  DIVIDE,
  /** The larger. */
  MAX,
  /** The smaller. */
  MIN,
  /** 1 where x ≥ y, and otherwise 0. */
  AT_LEAST;

  /** Returns this function with y fixed. */
  public Scalar with(double y) {
    return new Scalar(this, (float) y);
  }

  @Override
  public List<Shape> outputShapes(List<Shape> inputs) {
    Checks.count(this, inputs, 2);
    Shape x = inputs.get(0);
    Shape y = inputs.get(1);
    Supplier<String> mismatch = () -> "%s cannot match shapes %s and %s".formatted(this, x, y);
    Checks.require(x.rank() == y.rank(), mismatch);
    int[] extents = x.extents();
    for (int axis = 0; axis < extents.length; axis++) {
      int other = y.extent(axis);
      Checks.require(extents[axis] == other || extents[axis] == 1 || other == 1, mismatch);
      extents[axis] = other == 1 ? extents[axis] : other;
    }
    return List.of(Shape.of(extents));
  }
}
