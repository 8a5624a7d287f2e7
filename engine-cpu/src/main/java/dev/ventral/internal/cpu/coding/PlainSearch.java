package dev.ventral.internal.cpu.coding;

import dev.ventral.internal.cpu.core.Rows;

/** The search of one signal, in plain loops. */
final class PlainSearch implements Search {
  private final Rows gram;
  private final float[] correlations;
  private final float[] line;

  PlainSearch(Rows gram, int atoms) {
    this.gram = gram;
    correlations = new float[atoms];
    line = new float[atoms];
  }

  @Override
  public void run(float[] scores, int[] starts, Fit fit, int[] chosen, int step) {
    System.arraycopy(scores, starts[0], correlations, 0, correlations.length);
    for (int i = 0; i < step; i++) {
      // C2 vectorises the loop only if both arrays are read at the same index.
      System.arraycopy(gram.data(), gram.start(chosen[i]), line, 0, line.length);
      float weight = fit.x[i];
      for (int atom = 0; atom < line.length; atom++) {
        correlations[atom] -= weight * line[atom];
      }
    }
    float largest = 0;
    for (int atom = 0; atom < correlations.length; atom++) {
      if (Math.abs(correlations[atom]) > largest) {
        largest = Math.abs(correlations[atom]);
        chosen[step] = atom;
      }
    }
  }
}
