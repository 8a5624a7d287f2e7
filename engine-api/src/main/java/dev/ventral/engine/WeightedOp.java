package dev.ventral.engine;

import java.util.List;

/**
 * An operation that holds an array of learned values, such as a dictionary, for which {@link
 * Scope#prepare} can put a tensor.
 */
public interface WeightedOp extends Op {
  /** Returns the learned values. */
  Array weights();

  /** Returns this operation with other values. */
  WeightedOp withWeights(Array weights);

  /**
   * Checks that a tensor can stand for the weights.
   *
   * @throws IllegalArgumentException unless it has one item, of their shape
   */
  default void checkWeights(Tensor weights) {
    if (!weights.shapes().equals(List.of(weights().shape()))) {
      throw new IllegalArgumentException(
          "the weights must be one item of shape %s, not %s"
              .formatted(weights().shape(), weights.shapes()));
    }
  }
}
