package dev.ventral.internal.cpu.coding;

/** Finds the atom that is most correlated with each residual of a pursuit, for one thread. */
interface Search {
  /**
   * Writes the first such atom of each open lane to row {@code step} of {@code chosen}, and any
   * atom for the other lanes.
   *
   * @param starts where each lane's first correlations start in {@code scores}
   * @param chosen the atom of each step and lane
   */
  void run(float[] scores, int[] starts, Fit fit, int[] chosen, int step);
}
