package dev.ventral.internal.cpu.coding;

import dev.ventral.engine.op.Omp;
import dev.ventral.internal.cpu.core.Rows;

/** The pursuit in plain loops, one signal at a time. */
final class PlainPursuit extends GroupPursuit {
  private final float[] correlations;
  private final float[] line;

  PlainPursuit(Omp op, Rows gram) {
    super(op, gram, 1);
    correlations = new float[op.atoms().shape().rows()];
    line = new float[correlations.length];
  }

  @Override
  void search(float[] scores, int at, int lane, int step) {
    System.arraycopy(scores, at, correlations, 0, correlations.length);
    for (int i = 0; i < step; i++) {
      // C2 vectorises the loop only if both arrays are read at the same index.
      System.arraycopy(gram.data(), gramRows[i], line, 0, line.length);
      float weight = x[i];
      for (int atom = 0; atom < line.length; atom++) {
        correlations[atom] -= weight * line[atom];
      }
    }
  }

  @Override
  int strongest(int lane) {
    int best = 0;
    float largest = 0;
    for (int atom = 0; atom < correlations.length; atom++) {
      if (Math.abs(correlations[atom]) > largest) {
        largest = Math.abs(correlations[atom]);
        best = atom;
      }
    }
    return best;
  }

  @Override
  void extend(int step) {
    int row = rowOfFactor(step);
    float distance = 1;
    float correlation = z[step];
    for (int i = 0; i < step; i++) {
      int above = rowOfFactor(i);
      float w = factor[row + i];
      for (int j = 0; j < i; j++) {
        w -= factor[above + j] * factor[row + j];
      }
      w *= factor[above + i];
      factor[row + i] = w;
      distance -= w * w;
      correlation -= w * z[i];
    }
    if (!(Math.abs(correlation) > thresholds[0]
        && distance > Omp.DEPENDENT
        && shares[0] > enough)) {
      thresholds[0] = Float.POSITIVE_INFINITY;
      x[step] = 0;
      return;
    }
    factor[row + step] = (float) (1 / Math.sqrt(distance));
    z[step] = correlation * factor[row + step];
    float explained = z[step] / norms[0];
    shares[0] -= explained * explained;
    for (int i = step; i >= 0; i--) {
      float weight = z[i];
      for (int j = i + 1; j <= step; j++) {
        weight -= factor[rowOfFactor(j) + i] * x[j];
      }
      x[i] = weight * factor[rowOfFactor(i) + i];
    }
  }
}
