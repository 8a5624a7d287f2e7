package dev.ventral.internal.layer;

import dev.ventral.engine.Array;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Binary;
import dev.ventral.engine.op.Correlate;
import dev.ventral.layer.Explainable;
import dev.ventral.layer.Parts;
import dev.ventral.layer.Transform;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Multiplies each image's feature vector by a matrix, and adds an offset. */
public final class AffineMap {
  private AffineMap() {}

  /**
   * Returns the transform x ↦ Wx + b, for weights {@code [m, length]} and offsets {@code [1, m]}.
   */
  public static Transform open(Array weights, Array offsets, Function<Op, Plan> planner) {
    Plan product = planner.apply(Correlate.rowsWith(weights).exactly());
    return (scope, inputs) -> {
      Tensor rows = inputs.get(0).flatten(scope);
      boolean itemByItem = !scope.engine().isAccelerator() && rows.items() > 1;
      Tensor products = itemByItem ? stacked(scope, product, rows) : scope.apply(product, rows);
      return Parts.of(
          scope.apply(
              Binary.ADD, products, scope.upload(Collections.nCopies(rows.items(), offsets))));
    };
  }

  /** Passes the evidence for each output back to the inputs, in proportion to weight × input. */
  public static List<Array> explain(
      Array weights, Explainable.Activations activations, Array evidence) {
    return explain(weights, new float[weights.shape().columns()], activations, evidence);
  }

  /** Does the same for the inputs' differences from an origin, which itself is no evidence. */
  public static List<Array> explain(
      Array weights, float[] origin, Explainable.Activations activations, Array evidence) {
    float[] outputs = activations.output().tensors().get(0).read(0).data();
    int length = weights.shape().columns();
    double[] slopes = new double[length];
    for (int row = 0; row < outputs.length; row++) {
      double gain = outputs[row] == 0 ? 0 : (double) evidence.data()[row] / outputs[row];
      for (int column = 0; gain != 0 && column < length; column++) {
        slopes[column] += gain * weights.data()[row * length + column];
      }
    }
    List<Array> shares = new ArrayList<>();
    int column = 0;
    for (Tensor part : activations.inputs().get(0).tensors()) {
      Array input = part.read(0);
      Array share = Array.zeros(input.shape());
      for (int i = 0; i < share.data().length; i++, column++) {
        share.data()[i] = (float) (slopes[column] * (input.data()[i] - origin[column]));
      }
      shares.add(share);
    }
    return shares;
  }

  /**
   * An engine that works item by item would read all the weights for each; this reads them once.
   */
  private static Tensor stacked(Scope scope, Plan product, Tensor rows) {
    float[][] vectors = scope.read(rows).stream().map(Array::data).toArray(float[][]::new);
    Array products = scope.apply(product, scope.upload(Array.ofRows(vectors))).read(0);
    return scope.upload(
        IntStream.range(0, vectors.length)
            .mapToObj(item -> products.rows(item, item + 1))
            .toList());
  }
}
