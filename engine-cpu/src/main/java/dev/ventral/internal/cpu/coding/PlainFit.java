package dev.ventral.internal.cpu.coding;

import dev.ventral.engine.op.Omp;

/** The fit of one signal, in plain loops. */
final class PlainFit extends Fit {
  PlainFit(Omp op) {
    super(op, 1);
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
    if (Math.abs(correlation) > thresholds[0]
        && distance > Omp.DEPENDENT
        && shares[0] > enough[0]) {
      factor[row + step] = 1 / (float) Math.sqrt(distance);
      z[step] = correlation * factor[row + step];
      float explained = z[step] / norms[0];
      shares[0] -= explained * explained;
      solveBackward(step);
    } else {
      thresholds[0] = STOPPED;
      x[step] = 0;
    }
  }

  private void solveBackward(int step) {
    System.arraycopy(z, 0, x, 0, step + 1);
    for (int i = step; i >= 0; i--) {
      int row = rowOfFactor(i);
      float weight = x[i] * factor[row + i];
      x[i] = weight;
      for (int j = 0; j < i; j++) {
        x[j] -= factor[row + j] * weight;
      }
    }
  }
}
