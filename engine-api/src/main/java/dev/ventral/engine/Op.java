package dev.ventral.engine;

import java.util.List;

/**
 * An operation, as an immutable value. Those of {@code dev.ventral.engine.op} are the full set.
 *
 * <p>Every operation works item by item: item {@code i} of each output depends only on item {@code
 * i} of each input. Inputs are never changed, and may be stored densely or sparsely. Unless an
 * operation says how it treats NaN and infinity, they spoil the results of their own item only.
 */
public interface Op {
  /**
   * Returns the shape of each output for one item.
   *
   * @throws IllegalArgumentException if the number or shapes of the inputs do not suit
   */
  List<Shape> outputShapes(List<Shape> inputs);

  /** Returns the number of outputs. */
  default int outputCount() {
    return 1;
  }
}
