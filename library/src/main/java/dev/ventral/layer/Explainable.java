package dev.ventral.layer;

import dev.ventral.engine.Array;
import dev.ventral.engine.Scope;
import java.util.List;
import java.util.Map;

/**
 * A layer that can pass evidence for a class from its output back to its inputs.
 *
 * <p>The evidence for a part is an array of shares of the class's score. It has the part's shape,
 * or one column where a share belongs to a whole position. Whatever a layer does not pass back
 * counts as the explanation's offset.
 */
public interface Explainable {
  /**
   * What a layer took and gave for one image. The tensors have one item, and belong to the scope.
   *
   * @param learned what {@link Layer#learn} returned
   */
  record Activations(Scope scope, Map<String, Array> learned, List<Parts> inputs, Parts output) {}

  /**
   * Returns the evidence for the parts of the inputs, in order. Those at the end may be left out.
   *
   * @param evidence an array for each part of the output
   */
  List<Array> explain(Activations activations, List<Array> evidence);
}
