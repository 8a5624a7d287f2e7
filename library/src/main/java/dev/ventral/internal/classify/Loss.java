package dev.ventral.internal.classify;

import dev.ventral.engine.Array;
import dev.ventral.internal.linalg.Lapack;
import dev.ventral.internal.linalg.Matrix;
import dev.ventral.job.Job;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * What a one-versus-rest classifier pays for the margin m of a row: cost × (1 − m)².
 *
 * @param hinged whether margins above 1 are free, as in a support vector machine
 */
public record Loss(double cost, boolean hinged) {
  /** A smaller share of the mean diagonal would magnify the rounding of the Gram matrix. */
  private static final double LEAST_RIDGE = 1e-3;

  /** Returns β for each class and row, where the weights are Σ βᵢxᵢ. */
  public float[][] duals(float[][] gram, int[] labels, int classes, Job job) {
    return hinged
        ? DualDescent.solve(gram, labels, classes, this, job)
        : leastSquares(gram, labels, classes);
  }

  /** Returns what the dual adds to the Gram matrix's diagonal. */
  double ridge() {
    return 1 / (2 * cost);
  }

  /** Returns the bytes that {@link #duals} holds for each entry of the Gram matrix. */
  int bytesPerEntry() {
    return hinged ? Float.BYTES : Float.BYTES + 2 * Double.BYTES;
  }

  private float[][] leastSquares(float[][] gram, int[] labels, int classes) {
    int count = labels.length;
    Matrix system = Matrix.zeros(count, count);
    Arrays.setAll(system.data(), at -> gram[at / count][at % count]);
    Matrix targets = Matrix.zeros(classes, count);
    Arrays.setAll(targets.data(), at -> labels[at % count] == at / count ? 1 : -1);
    double least =
        LEAST_RIDGE * IntStream.range(0, count).mapToDouble(i -> gram[i][i]).sum() / count;
    Array duals = Lapack.solveRidge(system, Math.max(ridge(), least), targets).toArray();
    return IntStream.range(0, classes).mapToObj(duals::row).toArray(float[][]::new);
  }
}
