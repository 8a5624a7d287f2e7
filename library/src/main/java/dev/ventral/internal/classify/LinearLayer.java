package dev.ventral.internal.classify;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.internal.layer.AffineMap;
import dev.ventral.internal.layer.Learned;
import dev.ventral.job.Job;
import dev.ventral.layer.Explainable;
import dev.ventral.layer.Learning;
import dev.ventral.layer.LeavingOneOut;
import dev.ventral.layer.Rows;
import dev.ventral.layer.Training;
import dev.ventral.layer.Transform;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Scores each class by one weight vector and one offset, learned one-versus-rest. Standardising and
 * the {@link ClassBalance} are folded into those, so that a score is an affine map of the features.
 */
record LinearLayer(Loss loss, float bias, boolean standardize)
    implements Recalibration.Classifier, Explainable, LeavingOneOut {
  private static final String WEIGHTS = "weights";
  private static final String OFFSETS = "offsets";
  private static final String MEANS = "means";

  @Override
  public Learning learning() {
    return Learning.LABELS;
  }

  @Override
  public Map<String, Array> learn(Job job, Engine engine, Rows rows, int[] labels, int classes) {
    Examples examples = Examples.of(rows, labels, classes);
    Rows input = standardize ? new StandardisedRows(rows) : rows;
    LinearSvm.Solution solution = new LinearSvm(input, examples, loss, bias, engine, job).solve();
    Array weights = solution.weights();
    float[] offsets = solution.offsets().data();
    HeldOut heldOut = solution.heldOut();
    Optional<ClassBalance> balance = ClassBalance.fit(heldOut, examples.sizes());
    if (balance.isPresent()) {
      balance.get().scale(weights);
      offsets = balance.get().apply(offsets);
      heldOut = heldOut.map(balance.get()::apply);
    }
    Map<String, Array> learned = Confidence.learn(rows, examples, heldOut, job);
    if (input instanceof StandardisedRows standardised) {
      standardised.toRaw(weights, offsets);
      learned.put(MEANS, standardised.means());
    }
    learned.put(WEIGHTS, weights);
    learned.put(OFFSETS, Array.ofRows(offsets));
    return learned;
  }

  @Override
  public Optional<List<Map<String, Array>>> leaveOneOut(Training training) {
    Rows rows = training.rows();
    Examples examples = Examples.of(rows, training.labels(), training.classes());
    Rows input = standardize ? new StandardisedRows(rows) : rows;
    return new LinearSvm(input, examples, loss, bias, training.engine(), training.job())
        .leaveOneOut()
        .map(
            raw ->
                ClassBalance.fit(raw, examples.sizes())
                    .map(balance -> raw.map(balance::apply))
                    .orElse(raw))
        .map(scores -> Confidence.ofLeftOut(rows, examples, scores, training.job()));
  }

  @Override
  public Transform open(Map<String, Array> learned, Function<Op, Plan> planner) {
    return Confidence.addTo(
        AffineMap.open(Learned.array(learned, WEIGHTS), Learned.array(learned, OFFSETS), planner),
        learned);
  }

  @Override
  public List<Array> explain(Activations activations, List<Array> evidence) {
    Array weights = Learned.array(activations.learned(), WEIGHTS);
    Array means = activations.learned().get(MEANS);
    return means == null
        ? AffineMap.explain(weights, activations, evidence.get(0))
        : AffineMap.explain(weights, means.data(), activations, evidence.get(0));
  }
}
