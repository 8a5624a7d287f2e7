package dev.ventral.engine.op;

import dev.ventral.engine.Op;
import dev.ventral.engine.Shape;
import java.util.List;

/** Scales each row, or position, to unit length. One whose squares sum to zero stays zero. */
public record Normalize() implements Op {
  @Override
  public List<Shape> outputShapes(List<Shape> inputs) {
    return List.of(Checks.only(this, inputs));
  }
}
