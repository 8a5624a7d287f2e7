package dev.ventral.internal.reference;

import dev.ventral.engine.Array;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Shape;
import dev.ventral.engine.op.Omp;
import dev.ventral.internal.host.HostKernel;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Batch OMP: the Gram rows of the chosen atoms are orthogonalised, so no residual is formed. */
final class Pursuit implements HostKernel {
  private final Omp op;
  private final double[][] atoms;
  private final double[][] gram;

  Pursuit(Omp op) {
    this.op = op;
    this.atoms = Vectors.rows(op.atoms());
    this.gram = Stream.of(atoms).map(atom -> Vectors.dots(atoms, atom)).toArray(double[][]::new);
  }

  @Override
  public List<HostArray> run(List<HostArray> inputs, List<Shape> outputs) {
    Array map = inputs.get(0).dense();
    Array codes = Array.zeros(outputs.get(0));
    Array residuals = Array.zeros(outputs.get(1));
    for (int index = 0; index < codes.shape().rows(); index++) {
      double[] code = new double[atoms.length];
      residuals.data()[index] =
          (float) pursue(Windows.read(map, op.window(), op.conditioning(), index), code);
      Vectors.store(code, codes, index);
    }
    return List.of(codes.sparse(), residuals);
  }

  /** Fills in the code of the signal y, and returns its squared residual. */
  private double pursue(double[] y, double[] code) {
    double energy = Vectors.dot(y, y);
    double residual = energy;
    double bound = Math.max(op.tolerance() * Math.sqrt(energy), op.maxError());
    double[] a = Vectors.dots(atoms, y);
    List<Integer> chosen = new ArrayList<>();
    double[][] q = new double[op.sparsity()][];
    double[] z = new double[op.sparsity()];

    for (int k = 0; k < op.sparsity(); k++) {
      int j = strongest(a, chosen);
      double p = 1;
      for (int i = 0; i < k; i++) {
        p -= q[i][j] * q[i][j];
      }
      boolean closeEnough = bound > 0 && residual <= bound * bound;
      boolean worthwhile = a[j] * a[j] > Omp.NEGLIGIBLE * energy + op.floor();
      if (closeEnough || !worthwhile || p <= Omp.DEPENDENT) {
        break;
      }
      chosen.add(j);
      z[k] = a[j] / Math.sqrt(p);
      residual -= z[k] * z[k];
      q[k] = gram[j].clone();
      for (int m = 0; m < a.length; m++) {
        for (int i = 0; i < k; i++) {
          q[k][m] -= q[i][j] * q[i][m];
        }
        q[k][m] /= Math.sqrt(p);
        a[m] -= z[k] * q[k][m];
      }
    }

    // Solves Lᵀx = z, where the Cholesky factor has L[i][k] = q[k][chosen[i]].
    for (int k = chosen.size() - 1; k >= 0; k--) {
      double x = z[k];
      for (int later : chosen.subList(k + 1, chosen.size())) {
        x -= q[k][later] * code[later];
      }
      code[chosen.get(k)] = x / q[k][chosen.get(k)];
    }
    return Math.max(residual, 0);
  }

  private static int strongest(double[] correlations, List<Integer> chosen) {
    int best = -1;
    for (int j = 0; j < correlations.length; j++) {
      if ((best < 0 || Math.abs(correlations[j]) > Math.abs(correlations[best]))
          && !chosen.contains(j)) {
        best = j;
      }
    }
    return best;
  }
}
