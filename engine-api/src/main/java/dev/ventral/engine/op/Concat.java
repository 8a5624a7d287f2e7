package dev.ventral.engine.op;

import dev.ventral.engine.Op;
import dev.ventral.engine.Shape;
import java.util.List;

/** Joins one or more inputs along their last axis. Their other extents must agree. */
public record Concat() implements Op {
  @Override
  public List<Shape> outputShapes(List<Shape> inputs) {
    Checks.require(
        inputs.stream().map(shape -> shape.withColumns(1)).distinct().count() == 1,
        () -> "only the last extents of joined arrays may differ, unlike in " + inputs);
    return List.of(inputs.get(0).withColumns(inputs.stream().mapToInt(Shape::columns).sum()));
  }
}
