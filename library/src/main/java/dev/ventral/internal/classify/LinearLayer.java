package dev.ventral.internal.classify;

import dev.ventral.engine.Array;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Binary;
import dev.ventral.engine.op.Correlate;
import dev.ventral.layer.Layer;
import dev.ventral.layer.Learning;
import dev.ventral.layer.Parts;
import dev.ventral.layer.Training;
import dev.ventral.layer.Transform;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Scores each class by one weight vector and one offset, learned one-versus-rest. */
final class LinearLayer implements Layer {
  private final double cost;
  private final float bias;

  LinearLayer(double cost, float bias) {
    this.cost = cost;
    this.bias = bias;
  }

  @Override
  public Learning learning() {
    return Learning.LABELS;
  }

  @Override
  public Map<String, Array> learn(Training training) {
    LinearSvm svm =
        new LinearSvm(
            training.rows(),
            training.labels(),
            training.classes(),
            cost,
            bias,
            training.engine(),
            training.job());
    return svm.fitsGram() ? svm.solveOnGram() : svm.solveStreaming();
  }

  @Override
  public Transform open(Map<String, Array> learned, Function<Op, Plan> planner) {
    Array weights = Objects.requireNonNull(learned.get("weights"));
    Array offsets = Objects.requireNonNull(learned.get("offsets"));
    Plan product = planner.apply(Correlate.rowsWith(weights));
    return (scope, inputs) -> {
      Tensor rows = inputs.get(0).flatten(scope);
      Tensor margins =
          scope.engine().preferredBatch() > 1 || rows.items() == 1
              ? scope.apply(product, rows)
              : stacked(scope, product, rows);
      return Parts.of(
          scope.apply(
              Binary.ADD, margins, scope.upload(Collections.nCopies(rows.items(), offsets))));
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
    Array margins = scope.apply(product, scope.upload(Array.ofRows(vectors))).read(0);
    return scope.upload(
        IntStream.range(0, vectors.length).mapToObj(item -> margins.rows(item, item + 1)).toList());
  }
}
