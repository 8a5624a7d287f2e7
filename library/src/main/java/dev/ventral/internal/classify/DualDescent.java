package dev.ventral.internal.classify;

import dev.ventral.internal.job.Tasks;
import dev.ventral.internal.sparse.Draw;
import dev.ventral.job.Job;
import java.util.function.IntFunction;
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
    IntFunction<float[]> solveClass =
        label -> {
          float[] beta = new float[labels.length];
          descent.improve(
              label, beta, new float[labels.length], MAX_PASSES, job.random("classifier", label));
          return beta;
        };
    return Tasks.map(job, "training the classifier", classes, solveClass).toArray(float[][]::new);
  }

  /**
   * Improves one class's β in place, keeping the margins in step.
   *
   * @return the largest violation of optimality met in the first pass
   */
  double improve(int label, float[] beta, float[] margins, int passes, RandomGenerator random) {
    int[] order = IntStream.range(0, beta.length).toArray();
    Draw.shuffle(order, random);
    double first = pass(label, beta, margins, order);
    double latest = first;
    for (int pass = 1; pass < passes && latest > TOLERANCE; pass++) {
      Draw.shuffle(order, random);
      latest = pass(label, beta, margins, order);
    }
    return first;
  }

  private double pass(int label, float[] beta, float[] margins, int[] order) {
    double worst = 0;
    for (int i : order) {
      int y = labels[i] == label ? 1 : -1;
      double gradient = y * (margins[i] + ridge * beta[i]) - 1;
      double violation = hinged && beta[i] == 0 ? -gradient : Math.abs(gradient);
      worst = Math.max(worst, violation);
      if (violation > TOLERANCE / 4) {
        float[] row = gram[i];
        double alpha = y * beta[i] - gradient / (row[i] + ridge);
        float updated = (float) (y * (hinged ? Math.max(0, alpha) : alpha));
        addMultiple(margins, updated - beta[i], row);
        beta[i] = updated;
      }
    }
    return worst;
  }

  private static void addMultiple(float[] sum, float factor, float[] row) {
    for (int j = 0; j < sum.length; j++) {
      sum[j] += factor * row[j];
    }
  }
}
