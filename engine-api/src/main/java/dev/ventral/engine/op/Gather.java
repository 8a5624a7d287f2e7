package dev.ventral.engine.op;

import dev.ventral.engine.Op;
import dev.ventral.engine.Shape;
import java.util.List;

/** Copies out every window of a map: {@code [h, w, c]} gives {@code [down, across, length]}. */
public record Gather(Window window, Conditioning conditioning) implements Op {
  @Override
  public List<Shape> outputShapes(List<Shape> inputs) {
    return List.of(window.over(Checks.only(this, inputs)));
  }
}
