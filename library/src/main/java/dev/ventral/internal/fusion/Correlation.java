package dev.ventral.internal.fusion;

import dev.ventral.engine.op.MatMul;
import dev.ventral.internal.linalg.Lapack;
import dev.ventral.internal.linalg.Matrix;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;

/**
 * The regularised canonical correlation ρ of two views of the same N rows.
 *
 * <p>Unregularised, it is 1 whenever there are more columns than rows. With K = Z Zᵀ and a ridge κ
 * = N / 800, let P = K (K + κI)⁻¹; then ρ² is the top eigenvalue of P₁P₂. Only the narrower view's
 * P is factored, as RᵀR. The wider's is applied by a Cholesky solve, which costs far less.
 */
final class Correlation {
  /** A correlation this small is rounding noise, as when a view is constant. */
  private static final double NONE = 1e-6;

  private final List<View> views;
  private final double ridge;
  private final double value;
  private final double[][] variates = new double[2][];

  Correlation(View first, View second) {
    views = List.of(first, second);
    ridge = first.z().rows() / 800.0;
    int narrow = first.z().columns() < second.z().columns() ? 0 : 1;
    Matrix root = root(views.get(narrow).z());
    Matrix projected = Lapack.solveRidge(Lapack.gramOfRows(views.get(1 - narrow).z()), ridge, root);
    Arrays.setAll(projected.data(), at -> root.data()[at] - ridge * projected.data()[at]);
    Lapack.Eigen eigen =
        Lapack.symmetricEigen(Lapack.multiply(projected, MatMul.ROWS_BY_ROWS, root));
    value = Math.sqrt(Math.max(eigen.values()[0], 0));
    double[] top = eigen.vectors().row(0);
    variates[narrow] = root.combineRows(top);
    variates[1 - narrow] = Arrays.stream(projected.combineRows(top)).map(x -> x / value).toArray();
  }

  double value() {
    return value;
  }

  /** Returns the derivatives by (μ₁, ln σ₁, μ₂, ln σ₂), the templates' means and deviations. */
  double[] gradient() {
    if (value < NONE) {
      return new double[4];
    }
    return DoubleStream.concat(Arrays.stream(gradient(0)), Arrays.stream(gradient(1))).toArray();
  }

  private double[] gradient(int view) {
    double[] own = variates[view];
    double[] residual = new double[own.length];
    Arrays.setAll(residual, row -> variates[1 - view][row] - value * own[row]);
    double[] direction =
        Arrays.stream(views.get(view).z().combineRows(residual))
            .map(x -> x / (ridge * value))
            .toArray();
    return views.get(view).gradient(own, residual, direction);
  }

  /** Returns R for which RᵀR = P, from the smaller of the two Gram matrices. */
  private Matrix root(Matrix z) {
    boolean tall = z.columns() < z.rows();
    Lapack.Eigen eigen =
        Lapack.symmetricEigen(tall ? Lapack.gramOfColumns(z) : Lapack.gramOfRows(z));
    Matrix root = tall ? Lapack.multiply(eigen.vectors(), MatMul.ROWS_BY_ROWS, z) : eigen.vectors();
    for (int row = 0; row < root.rows(); row++) {
      double energy = Math.max(eigen.values()[row], 0);
      double weight = Math.sqrt((tall ? 1 : energy) / (energy + ridge));
      for (int at = row * root.columns(); at < (row + 1) * root.columns(); at++) {
        root.data()[at] *= weight;
      }
    }
    return root;
  }
}
