package dev.ventral.internal.classify;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.internal.job.Tasks;
import dev.ventral.internal.layer.Learned;
import dev.ventral.internal.linalg.Matrix;
import dev.ventral.job.Job;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * An SVM for each pair of classes, in the order in which they {@link Vote}.
 *
 * @param labels {@code [1, vectors]}: the class of each training vector
 * @param coefficients {@code [vectors, classes]}: a vector's signed dual coefficient against each
 *     other class
 * @param biases {@code [1, pairs]}
 */
record OneVersusOne(Array labels, Array coefficients, Array biases)
    implements DecisionFunction.Dual {
  static OneVersusOne train(Job job, Array gram, int[] labels, int classes, double c) {
    int[][] members = new int[classes][];
    Arrays.setAll(
        members,
        label -> IntStream.range(0, labels.length).filter(i -> labels[i] == label).toArray());
    Array coefficients = Array.zeros(Shape.of(labels.length, classes));
    Array biases = Array.zeros(Shape.of(1, classes * (classes - 1) / 2));
    Tasks.map(
        job,
        classes,
        first -> {
          for (int second = first + 1; second < classes; second++) {
            int[] both =
                IntStream.concat(Arrays.stream(members[first]), Arrays.stream(members[second]))
                    .toArray();
            double[] solution = new Libsvm(gram, both).solve(i -> labels[both[i]] == first, c);
            for (int i = 0; i < both.length; i++) {
              int rival = labels[both[i]] == first ? second : first;
              coefficients.data()[both[i] * classes + rival] = (float) solution[i];
            }
            biases.data()[pair(first, second, classes)] = (float) solution[both.length];
          }
          return first;
        });
    return new OneVersusOne(Learned.ofIntegers(Arrays.stream(labels)), coefficients, biases);
  }

  /** Returns the number of training vectors in the largest pair of classes. */
  static int largestPair(int[] labels, int classes) {
    int[] sizes = new int[classes];
    Arrays.stream(labels).forEach(label -> sizes[label]++);
    return Arrays.stream(sizes).sorted().skip(Math.max(classes - 2, 0)).sum();
  }

  @Override
  public float[] scores(float[] kernelValues) {
    int classes = coefficients.shape().columns();
    float[][] shares = new float[classes][classes];
    for (int vector = 0; vector < kernelValues.length; vector++) {
      DecisionFunction.addScaled(
          kernelValues[vector], coefficients.row(vector), shares[(int) labels.data()[vector]]);
    }
    float[] margins = new float[biases.data().length];
    for (int first = 0; first < classes; first++) {
      for (int second = first + 1; second < classes; second++) {
        margins[pair(first, second, classes)] = shares[first][second] + shares[second][first];
      }
    }
    return vote().scores(margins);
  }

  @Override
  public Map<String, Array> arrays() {
    return Map.of("labels", labels, "coefficients", coefficients, "biases", biases);
  }

  @Override
  public OneVersusOne restrictedTo(int[] vectors) {
    return new OneVersusOne(
        DecisionFunction.columns(labels, vectors),
        DecisionFunction.rows(coefficients, vectors),
        biases);
  }

  Vote vote() {
    return new Vote(biases);
  }

  /** Returns each pair's weighted sum of the training vectors: its weights, on a linear kernel. */
  Array weights(Array vectors) {
    int classes = coefficients.shape().columns();
    int length = vectors.shape().columns();
    double[] sums = new double[Math.multiplyExact(biases.data().length, length)];
    for (int vector = 0; vector < labels.data().length; vector++) {
      int own = (int) labels.data()[vector];
      for (int rival = 0; rival < classes; rival++) {
        double coefficient = coefficients.data()[vector * classes + rival];
        if (coefficient != 0) {
          int start = length * pair(Math.min(own, rival), Math.max(own, rival), classes);
          for (int i = 0; i < length; i++) {
            sums[start + i] += coefficient * vectors.data()[vector * length + i];
          }
        }
      }
    }
    return new Matrix(biases.data().length, length, sums).toArray();
  }

  private static int pair(int first, int second, int classes) {
    return first * (2 * classes - first - 1) / 2 + second - first - 1;
  }
}
