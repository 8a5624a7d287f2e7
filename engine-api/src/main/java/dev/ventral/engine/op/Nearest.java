package dev.ventral.engine.op;

import dev.ventral.engine.Array;
import dev.ventral.engine.Op;
import dev.ventral.engine.Shape;
import java.util.List;

/**
 * Each prototype's least distance to any window of any input: S2 and C2 of HMAX in one step.
 *
 * <p>Takes one or more maps, or with {@link Window#POINT} matrices, and gives {@code [1, m]}. If
 * there is no window at all, the distance is that to a window of zeros.
 *
 * @param prototypes {@code [m, length]}
 */
public record Nearest(Array prototypes, Window window, Metric metric) implements Op {
  /** The distance between a window w and a prototype p. */
  public enum Metric {
    /** ‖w − p‖. */
    EUCLIDEAN,
    /** 1 − ⟨w, p⟩, for vectors that are already normalised. */
    INNER_PRODUCT
  }

  /** Checks that the prototypes are a matrix. */
  public Nearest {
    Checks.matrix("prototypes", prototypes);
  }

  @Override
  public List<Shape> outputShapes(List<Shape> inputs) {
    inputs.forEach(input -> Checks.windowsLike("prototypes", prototypes, window, input));
    return List.of(Shape.of(1, prototypes.shape().rows()));
  }
}
