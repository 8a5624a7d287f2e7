package dev.ventral.internal.layer;

import dev.ventral.engine.Array;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Binary;
import dev.ventral.engine.op.Correlate;
import dev.ventral.layer.Parts;
import dev.ventral.layer.Transform;
import java.util.Collections;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Multiplies each image's feature vector by a matrix, and adds an offset. */
public final class AffineMap {
  private AffineMap() {}

  /**
   * Returns the transform x ↦ Wx + b, for weights {@code [m, length]} and offsets {@code [1, m]}.
   */
  public static Transform open(Array weights, Array offsets, Function<Op, Plan> planner) {
    Plan product = planner.apply(Correlate.rowsWith(weights));
    return (scope, inputs) -> {
      Tensor rows = inputs.get(0).flatten(scope);
      boolean itemByItem = scope.engine().preferredBatch() == 1 && rows.items() > 1;
      Tensor products = itemByItem ? stacked(scope, product, rows) : scope.apply(product, rows);
      return Parts.of(
          scope.apply(
              Binary.ADD, products, scope.upload(Collections.nCopies(rows.items(), offsets))));
    };
  }

  /**
   * An engine that works item by item would read all the weights for each; this reads them once.
   */
  private static Tensor stacked(Scope scope, Plan product, Tensor rows) {
    float[][] vectors =
        IntStream.range(0, rows.items())
            .mapToObj(item -> rows.read(item).data())
            .toArray(float[][]::new);
    Array products = scope.apply(product, scope.upload(Array.ofRows(vectors))).read(0);
    return scope.upload(
        IntStream.range(0, vectors.length)
            .mapToObj(item -> products.rows(item, item + 1))
            .toList());
  }
}
