package dev.ventral.internal.classify;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.job.Job;
import java.util.Map;

/**
 * An SVM for each class against all the others, whose margin is that class's score.
 *
 * @param coefficients {@code [vectors, classes]}: signed dual coefficients
 * @param biases {@code [1, classes]}
 */
record OneVersusRest(Array coefficients, Array biases) implements DecisionFunction.Dual {
  /** Trains with the squared hinge, and a constant feature of 1 in place of a free bias. */
  static OneVersusRest train(Job job, Array gram, int[] labels, int classes, double c) {
    float[][] withConstant = new float[labels.length][];
    for (int row = 0; row < labels.length; row++) {
      withConstant[row] = gram.row(row);
      for (int column = 0; column < labels.length; column++) {
        withConstant[row][column]++;
      }
    }
    float[][] duals = new Loss(c, true).duals(withConstant, labels, classes, job);
    OneVersusRest trained =
        new OneVersusRest(
            Array.zeros(Shape.of(labels.length, classes)), Array.zeros(Shape.of(1, classes)));
    for (int label = 0; label < classes; label++) {
      for (int row = 0; row < labels.length; row++) {
        trained.coefficients.data()[row * classes + label] = duals[label][row];
        trained.biases.data()[label] += duals[label][row];
      }
    }
    return trained;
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
}
