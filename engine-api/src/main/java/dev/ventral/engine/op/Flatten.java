package dev.ventral.engine.op;

import dev.ventral.engine.Op;
import dev.ventral.engine.Shape;
import java.util.List;

/** Joins all the values of one or more inputs, in order, into one row {@code [1, total]}. */
public record Flatten() implements Op {
  @Override
  public List<Shape> outputShapes(List<Shape> inputs) {
    return List.of(Shape.of(1, Math.toIntExact(inputs.stream().mapToLong(Shape::size).sum())));
  }
}
