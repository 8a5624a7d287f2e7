package dev.ventral.engine.op;

import dev.ventral.engine.Op;
import dev.ventral.engine.Shape;
import java.util.List;

/** A {@link Binary} function of each element x and a constant y. */
public record Scalar(Binary function, float y) implements Op {
  @Override
  public List<Shape> outputShapes(List<Shape> inputs) {
    return List.of(Checks.only(this, inputs));
  }
}
