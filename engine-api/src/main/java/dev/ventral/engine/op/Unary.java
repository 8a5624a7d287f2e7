package dev.ventral.engine.op;

import dev.ventral.engine.Op;
import dev.ventral.engine.Shape;
import java.util.List;

/** A function of each element. NaN gives NaN. */
public enum Unary implements Op {
  /** |x|. */
  ABS,
  /** −1, 0 or 1. */
  SIGN,
  /** √x. */
  SQRT,
  /** eˣ. */
  EXP;

  @Override
  public List<Shape> outputShapes(List<Shape> inputs) {
    return List.of(Checks.only(this, inputs));
  }
}
