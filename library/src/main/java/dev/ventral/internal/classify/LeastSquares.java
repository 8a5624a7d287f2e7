package dev.ventral.internal.classify;

import dev.ventral.engine.Array;
import dev.ventral.internal.linalg.Lapack;
import dev.ventral.internal.linalg.Matrix;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Ridge regression onto ±1, one class against the rest, solved exactly on the Gram matrix K.
 *
 * <p>With A = (K + ridge I)⁻¹ the duals are β = Ay, and row i would have scored yᵢ − βᵢ / Aᵢᵢ had
 * it been left out (Rifkin and Lippert 2007).
 */
final class LeastSquares {
  /** A smaller share of the mean diagonal would magnify the rounding of the Gram matrix. */
  private static final double LEAST_RIDGE = 1e-3;

  private final Examples examples;
  private final double ridge;
  private final Lapack.RidgeFit fit;

  LeastSquares(float[][] gram, Examples examples, double ridge) {
    int count = examples.count();
    this.examples = examples;
    this.ridge =
        Math.max(
            ridge,
            LEAST_RIDGE * IntStream.range(0, count).mapToDouble(i -> gram[i][i]).sum() / count);
    Matrix targets = Matrix.zeros(examples.classes(), count);
    Arrays.setAll(targets.data(), at -> target(at % count, at / count));
    this.fit = Lapack.fitRidge(gram, this.ridge, targets);
  }

  /** Returns β for each class and row. */
  float[][] duals() {
    Array duals = fit.solutions().toArray();
    return IntStream.range(0, examples.classes()).mapToObj(duals::row).toArray(float[][]::new);
  }

  /** Returns the scores that each row would get if it and its copies were left out. */
  HeldOut leaveOneOut() {
    float[][] scores = new float[examples.count()][];
    for (List<Integer> copies :
        IntStream.range(0, scores.length)
            .boxed()
            .collect(Collectors.groupingBy(examples::original))
            .values()) {
      // A's block for m equal rows has the eigenvalue 1 / ridge m − 1 times, and this one once.
      int m = copies.size();
      double eigenvalue = m * fit.inverseDiagonal().data()[copies.get(0)] - (m - 1) / ridge;
      float[] shared = new float[examples.classes()];
      for (int row : copies) {
        for (int label = 0; label < shared.length; label++) {
          shared[label] +=
              (float) ((target(row, label) - fit.solutions().get(label, row) / eigenvalue) / m);
        }
        scores[row] = shared;
      }
    }
    return new HeldOut(examples.labels(), List.of(scores));
  }

  private int target(int row, int label) {
    return examples.labels()[row] == label ? 1 : -1;
  }
}
