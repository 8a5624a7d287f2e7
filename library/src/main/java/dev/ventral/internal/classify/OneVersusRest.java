package dev.ventral.internal.classify;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.internal.job.Tasks;
import dev.ventral.internal.linalg.Matrix;
import dev.ventral.job.Job;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * An SVM for each class against all the others, whose margin is that class's score.
 *
 * @param coefficients {@code [vectors, classes]}: signed dual coefficients
 * @param biases {@code [1, classes]}
 */
record OneVersusRest(Array coefficients, Array biases) implements DecisionFunction.Dual {
  /** A vector this little beyond the margin may well become a support vector. */
  private static final double NEAR = 0.02;

  /** Returns the rule that scores 0 everywhere, from which training can start. */
  static OneVersusRest untrained(int vectors, int classes) {
    return new OneVersusRest(
        Array.zeros(Shape.of(vectors, classes)), Array.zeros(Shape.of(1, classes)));
  }

  /** Trains with the squared hinge, and a constant feature of 1 in place of a free bias. */
  static OneVersusRest bySquaredHinge(Job job, Array gram, int[] labels, int classes, double c) {
    float[][] withConstant = new float[labels.length][];
    for (int row = 0; row < labels.length; row++) {
      withConstant[row] = gram.row(row);
      for (int column = 0; column < labels.length; column++) {
        withConstant[row][column]++;
      }
    }
    float[][] duals = new Loss(c, true).duals(withConstant, labels, classes, job);
    OneVersusRest trained = untrained(labels.length, classes);
    for (int label = 0; label < classes; label++) {
      for (int row = 0; row < labels.length; row++) {
        trained.coefficients.data()[row * classes + label] = duals[label][row];
        trained.biases.data()[label] += duals[label][row];
      }
    }
    return trained;
  }

  /** Returns the optimal rule on a kernel. The nearer this one is to it, the sooner. */
  OneVersusRest retrained(Job job, Array gram, int[] labels, double c) {
    int classes = biases.data().length;
    Libsvm problem = new Libsvm(gram, IntStream.range(0, labels.length).toArray());
    List<double[]> solutions =
        Tasks.map(
            job,
            classes,
            label -> solve(problem, gram, i -> labels[i] == label, c, solutionOf(label)));
    Matrix all = Matrix.zeros(labels.length + 1, classes);
    Arrays.setAll(all.data(), at -> solutions.get(at % classes)[at / classes]);
    Array rounded = all.toArray();
    return new OneVersusRest(
        rounded.rows(0, labels.length), rounded.rows(labels.length, labels.length + 1));
  }

  @Override
  public float[] scores(float[] kernelValues) {
    float[] scores = biases.row(0);
    for (int vector = 0; vector < kernelValues.length; vector++) {
      DecisionFunction.addScaled(kernelValues[vector], coefficients.row(vector), scores);
    }
    return scores;
  }

  @Override
  public Map<String, Array> arrays() {
    return Map.of("coefficients", coefficients, "biases", biases);
  }

  @Override
  public OneVersusRest restrictedTo(int[] vectors) {
    return new OneVersusRest(DecisionFunction.rows(coefficients, vectors), biases);
  }

  private double[] solutionOf(int label) {
    return DoubleStream.concat(
            IntStream.range(0, coefficients.shape().rows())
                .mapToDouble(vector -> coefficients.get(vector, label)),
            DoubleStream.of(biases.get(0, label)))
        .toArray();
  }

  /**
   * LIBSVM has no warm start. So it gets only the vectors near a guess's margin, and then more for
   * as long as one that was left out falls inside the margin.
   */
  private static double[] solve(
      Libsvm problem, Array gram, IntPredicate positive, double c, double[] guess) {
    BitSet used = new BitSet();
    double[] solution = guess;
    for (int pass = 0; ; pass++) {
      float[] values = decisionValues(gram, solution);
      boolean optimal = pass > 0;
      for (int i = 0; i < values.length; i++) {
        double margin = positive.test(i) ? values[i] : -values[i];
        optimal &= used.get(i) || margin >= 1 - Libsvm.TOLERANCE;
        used.set(i, used.get(i) || solution[i] != 0 || margin < 1 + NEAR);
      }
      if (optimal) {
        return solution;
      }
      solution = problem.solve(used.stream().toArray(), positive, c);
    }
  }

  private static float[] decisionValues(Array gram, double[] solution) {
    float[] values = new float[solution.length - 1];
    Arrays.fill(values, (float) solution[values.length]);
    for (int vector = 0; vector < values.length; vector++) {
      if (solution[vector] != 0) {
        DecisionFunction.addScaled((float) solution[vector], gram.row(vector), values);
      }
    }
    return values;
  }
}
