package dev.ventral.layer;

import dev.ventral.engine.Scope;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Flatten;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What a layer gives for a batch of images: one tensor, or several named ones such as the bands of
 * C1. Read as a feature vector, it is all their values in order.
 *
 * @param byName the tensors, in order
 */
public record Parts(Map<String, Tensor> byName) {
  /** Copies the map, which must not be empty. */
  public Parts {
    if (byName.isEmpty()) {
      throw new IllegalArgumentException("a layer must give at least one tensor");
    }
    byName = Collections.unmodifiableMap(new LinkedHashMap<>(byName));
  }

  /** Returns an output of one tensor. */
  public static Parts of(Tensor tensor) {
    return new Parts(Map.of("values", tensor));
  }

  /** Names tensors by a prefix and their index, as in {@code band0}, {@code band1}. */
  public static Parts numbered(String prefix, List<Tensor> tensors) {
    Map<String, Tensor> byName = new LinkedHashMap<>();
    tensors.forEach(tensor -> byName.put(prefix + byName.size(), tensor));
    return new Parts(byName);
  }

  /** Returns the tensors in order. */
  public List<Tensor> tensors() {
    return List.copyOf(byName.values());
  }

  /**
   * Returns the one tensor.
   *
   * @throws IllegalArgumentException if there are several
   */
  public Tensor only() {
    if (byName.size() > 1) {
      throw new IllegalArgumentException("takes an input of one part, not " + byName.keySet());
    }
    return tensors().get(0);
  }

  /** Joins the parts into one row {@code [1, length]} for each image. */
  public Tensor flatten(Scope scope) {
    return scope.apply(new Flatten(), byName.values().toArray(Tensor[]::new));
  }
}
