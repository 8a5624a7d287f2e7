package dev.ventral.internal.classify;

import dev.ventral.internal.job.Tasks;
import dev.ventral.internal.sparse.Draw;
import dev.ventral.job.Job;
import java.util.Collections;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/**
 * Coordinate descent on the dual of a squared-hinge SVM (Hsieh et al. 2008), one class against the
 * rest, given the Gram matrix K.
 *
 * <p>The weights are w = Σ βᵢxᵢ, with yᵢβᵢ ≥ 0 if the loss is hinged. The dual's gradient along row
 * i is fᵢ − yᵢ + βᵢ / 2C, where f = Kβ are the margins, so one step costs one row of K.
 */
final class DualDescent {
  private static final double TOLERANCE = 1e-3;

  /** Held-out scores only fit a few numbers, so they need not be as exact. */
  private static final double FOLD_TOLERANCE = 0.02;

  private static final int MAX_PASSES = 2000;

  private final float[][] gram;
  private final int[] labels;
  private final double ridge;
  private final boolean hinged;

  DualDescent(float[][] gram, int[] labels, Loss loss) {
    this.gram = gram;
    this.labels = labels;
    this.ridge = loss.ridge();
    this.hinged = loss.hinged();
  }

  /** Returns β for each class and row. */
  static float[][] solve(float[][] gram, int[] labels, int classes, Loss loss, Job job) {
    DualDescent descent = new DualDescent(gram, labels, loss);
    float[][] duals = new float[classes][labels.length];
    List<Double> violations =
        Tasks.map(
            job,
            "training the classifier",
            classes,
            label ->
                descent.settle(
                    label,
                    duals[label],
                    new float[labels.length],
                    IntStream.range(0, labels.length).toArray(),
                    TOLERANCE,
                    MAX_PASSES,
                    job.random("classifier", label)));
    if (Collections.max(violations) > 10 * FOLD_TOLERANCE) {
      warnUnsettled(MAX_PASSES);
    }
    return duals;
  }

  static void warnUnsettled(int passes) {
    System.getLogger("dev.ventral")
        .log(
            System.Logger.Level.WARNING,
            "the classifier had not settled after {0} passes; a smaller classifier.c settles sooner",
            passes);
  }

  /** Scores folds of the rows, each after solving without it, starting from β for all rows. */
  static HeldOut holdOut(float[][] gram, Examples examples, Loss loss, float[][] duals, Job job) {
    DualDescent descent = new DualDescent(gram, examples.labels(), loss);
    return HeldOut.inFolds(
        examples,
        Examples.FOLDS,
        job,
        (training, test) -> descent.scoreWithout(duals, training, test, job));
  }

  private List<float[]> scoreWithout(float[][] duals, int[] training, int[] test, Job job) {
    List<float[]> margins =
        Tasks.map(
            job,
            duals.length,
            label -> {
              float[] beta = new float[labels.length];
              float[] sums = new float[labels.length];
              for (int row : training) {
                beta[row] = duals[label][row];
                if (beta[row] != 0) {
                  DecisionFunction.addScaled(beta[row], gram[row], sums);
                }
              }
              RandomGenerator random = job.random("classifier's fold", label);
              settle(label, beta, sums, training.clone(), FOLD_TOLERANCE, MAX_PASSES, random);
              return sums;
            });
    float[][] scores = new float[test.length][duals.length];
    for (int i = 0; i < test.length; i++) {
      for (int label = 0; label < duals.length; label++) {
        scores[i][label] = margins.get(label)[test[i]];
      }
    }
    return List.of(scores);
  }

  /**
   * Improves one class's β in place, keeping the margins in step.
   *
   * @return the largest violation of optimality met in the first pass
   */
  double improve(int label, float[] beta, float[] margins, int passes, RandomGenerator random) {
    int[] order = IntStream.range(0, beta.length).toArray();
    Draw.shuffle(order, random);
    double first = pass(label, beta, margins, order, TOLERANCE);
    if (first > TOLERANCE) {
      settle(label, beta, margins, order, TOLERANCE, passes - 1, random);
    }
    return first;
  }

  /** Passes over some rows until they are optimal, and returns the last pass's violation. */
  private double settle(
      int label,
      float[] beta,
      float[] margins,
      int[] order,
      double tolerance,
      int passes,
      RandomGenerator random) {
    double violation = Double.POSITIVE_INFINITY;
    for (int pass = 0; pass < passes && violation > tolerance; pass++) {
      Draw.shuffle(order, random);
      violation = pass(label, beta, margins, order, tolerance);
    }
    return violation;
  }

  private double pass(int label, float[] beta, float[] margins, int[] order, double tolerance) {
    double worst = 0;
    for (int i : order) {
      int y = labels[i] == label ? 1 : -1;
      double gradient = y * (margins[i] + ridge * beta[i]) - 1;
      double violation = hinged && beta[i] == 0 ? -gradient : Math.abs(gradient);
      worst = Math.max(worst, violation);
      if (violation > tolerance / 4) {
        float[] row = gram[i];
        double alpha = y * beta[i] - gradient / (row[i] + ridge);
        float updated = (float) (y * (hinged ? Math.max(0, alpha) : alpha));
        DecisionFunction.addScaled(updated - beta[i], row, margins);
        beta[i] = updated;
      }
    }
    return worst;
  }
}
