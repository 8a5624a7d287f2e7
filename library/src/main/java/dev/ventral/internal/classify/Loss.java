package dev.ventral.internal.classify;

import dev.ventral.job.Job;

/**
 * What a one-versus-rest classifier pays for the margin m of a row: cost × (1 − m)².
 *
 * @param hinged whether margins above 1 are free, as in a support vector machine
 */
public record Loss(double cost, boolean hinged) {
  /** Returns β for each class and row, where the weights are Σ βᵢxᵢ. */
  public float[][] duals(float[][] gram, int[] labels, int classes, Job job) {
    return hinged
        ? DualDescent.solve(gram, labels, classes, this, job)
        : new LeastSquares(gram, new Examples(labels, classes), ridge()).duals();
  }

  /** Returns what the dual adds to the Gram matrix's diagonal. */
  double ridge() {
    return 1 / (2 * cost);
  }
}
