package dev.ventral.internal.jmh.work;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Op;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Tensor;
import java.util.Collections;
import java.util.List;

/**
 * An operation and a batch for it.
 *
 * @param inputs those of one item
 * @param items how many copies of that item make the batch
 */
public record Workload(Op op, List<? extends HostArray> inputs, int items) {
  /** Uploads the batch. */
  public Tensor[] upload(Scope scope) {
    return inputs.stream()
        .map(input -> scope.upload(Collections.nCopies(items, input)))
        .toArray(Tensor[]::new);
  }

  /** Returns an engine's first output for the first item. */
  public Array resultOn(Engine engine) {
    try (Scope scope = engine.newScope()) {
      return scope.apply(op, upload(scope)).read(0);
    }
  }
}
