package dev.ventral.internal.classify;

import dev.ventral.engine.Array;
import dev.ventral.internal.layer.Tasks;
import dev.ventral.internal.linalg.Matrix;
import dev.ventral.job.Job;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * An SVM for each class against all the others, whose margin is that class's score.
 *
 * @param coefficients {@code [vectors, classes]}: signed dual coefficients
 * @param biases {@code [1, classes]}
 */
record OneVersusRest(Array coefficients, Array biases) implements Rule.Dual {
  static OneVersusRest train(Job job, Array gram, int[] labels, int classes, double c) {
    Libsvm problem = new Libsvm(gram, IntStream.range(0, labels.length).toArray());
    List<double[]> solutions =
        Tasks.map(job, classes, label -> problem.solve(i -> labels[i] == label, c));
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
      for (int label = 0; label < scores.length; label++) {
        scores[label] += coefficients.data()[vector * scores.length + label] * kernelValues[vector];
      }
    }
    return scores;
  }

  @Override
  public Map<String, Array> arrays() {
    return Map.of("coefficients", coefficients, "biases", biases);
  }

  @Override
  public OneVersusRest restrictedTo(int[] vectors) {
    return new OneVersusRest(Rule.rows(coefficients, vectors), biases);
  }
}
