package dev.ventral.internal.classify;

import dev.ventral.engine.Array;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.internal.layer.AffineMap;
import dev.ventral.internal.layer.Learned;
import dev.ventral.layer.Explainable;
import dev.ventral.layer.Layer;
import dev.ventral.layer.Learning;
import dev.ventral.layer.Training;
import dev.ventral.layer.Transform;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Scores each class by one weight vector and one offset, learned one-versus-rest. */
final class LinearLayer implements Layer, Explainable {
  private final Loss loss;
  private final float bias;

  LinearLayer(Loss loss, float bias) {
    this.loss = loss;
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
            loss,
            bias,
            training.engine(),
            training.job());
    return svm.fitsGram() ? svm.solveOnGram() : svm.solveStreaming();
  }

  @Override
  public Transform open(Map<String, Array> learned, Function<Op, Plan> planner) {
    return AffineMap.open(
        Learned.array(learned, "weights"), Learned.array(learned, "offsets"), planner);
  }

  @Override
  public List<Array> explain(Activations activations, List<Array> evidence) {
    return AffineMap.explain(
        Learned.array(activations.learned(), "weights"), activations, evidence.get(0));
  }
}
