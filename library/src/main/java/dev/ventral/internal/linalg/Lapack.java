package dev.ventral.internal.linalg;

import static org.bytedeco.openblas.global.openblas.LAPACKE_dposv;
import static org.bytedeco.openblas.global.openblas.LAPACKE_dsyevd;
import static org.bytedeco.openblas.global.openblas.LAPACKE_dtrtri;
import static org.bytedeco.openblas.global.openblas_nolapack.CblasNoTrans;
import static org.bytedeco.openblas.global.openblas_nolapack.CblasRowMajor;
import static org.bytedeco.openblas.global.openblas_nolapack.CblasTrans;
import static org.bytedeco.openblas.global.openblas_nolapack.CblasUpper;
import static org.bytedeco.openblas.global.openblas_nolapack.cblas_dgemm;
import static org.bytedeco.openblas.global.openblas_nolapack.cblas_dsyrk;

import dev.ventral.engine.Shape;
import dev.ventral.engine.op.MatMul;
import java.util.List;
import org.bytedeco.javacpp.DoublePointer;
import org.bytedeco.openblas.global.openblas;

/** Products and factorisations of matrices that are not empty. Arguments are left unchanged. */
public final class Lapack {
  private Lapack() {}

  /** The eigenvalues of a symmetric matrix, largest first, and their unit eigenvectors. */
  public static final class Eigen {
    private final double[] values;
    private final Matrix vectors;

    private Eigen(double[] values, Matrix vectors) {
      this.values = values;
      this.vectors = vectors;
    }

    public double[] values() {
      return values;
    }

    /** Returns one eigenvector a row, in the order of the values. */
    public Matrix vectors() {
      return vectors;
    }
  }

  /** Returns the product of two matrices, either of which may be transposed first. */
  public static Matrix multiply(Matrix left, MatMul form, Matrix right) {
    Shape shape =
        form.outputShapes(
                List.of(
                    Shape.of(left.rows(), left.columns()), Shape.of(right.rows(), right.columns())))
            .get(0);
    OpenBlas.load();
    Matrix product = Matrix.zeros(shape.rows(), shape.columns());
    cblas_dgemm(
        CblasRowMajor,
        form.transposeLeft() ? CblasTrans : CblasNoTrans,
        form.transposeRight() ? CblasTrans : CblasNoTrans,
        product.rows(),
        product.columns(),
        form.transposeLeft() ? left.rows() : left.columns(),
        1,
        left.data(),
        left.columns(),
        right.data(),
        right.columns(),
        0,
        product.data(),
        product.columns());
    return product;
  }

  /** Returns A Aᵀ: the inner product of every row with every row. */
  public static Matrix gramOfRows(Matrix a) {
    return gram(a, CblasNoTrans, a.rows(), a.columns());
  }

  /** Returns Aᵀ A: the inner product of every column with every column. */
  public static Matrix gramOfColumns(Matrix a) {
    return gram(a, CblasTrans, a.columns(), a.rows());
  }

  /** Decomposes a finite symmetric matrix. */
  public static Eigen symmetricEigen(Matrix symmetric) {
    OpenBlas.load();
    int size = symmetric.rows();
    double[] vectors = symmetric.data().clone();
    double[] rising = new double[size];
    // LAPACK's columns are our rows.
    check(
        "dsyevd",
        LAPACKE_dsyevd(
            openblas.LAPACK_COL_MAJOR, (byte) 'V', (byte) 'L', size, vectors, size, rising));
    Eigen eigen = new Eigen(new double[size], Matrix.zeros(size, size));
    for (int rank = 0; rank < size; rank++) {
      int from = size - 1 - rank;
      eigen.values[rank] = rising[from];
      System.arraycopy(vectors, from * size, eigen.vectors.data(), rank * size, size);
    }
    return eigen;
  }

  /** Solves (G + ridge I) x = b for each row b, where G is a Gram matrix and the ridge positive. */
  public static Matrix solveRidge(Matrix gram, double ridge, Matrix rows) {
    OpenBlas.load();
    int size = gram.rows();
    double[] system = gram.data().clone();
    for (int i = 0; i < size; i++) {
      system[i * size + i] += ridge;
    }
    double[] solutions = rows.data().clone();
    check(
        "dposv",
        LAPACKE_dposv(
            openblas.LAPACK_COL_MAJOR,
            (byte) 'L',
            size,
            rows.rows(),
            system,
            size,
            solutions,
            size));
    return new Matrix(rows.rows(), size, solutions);
  }

  /**
   * What a ridge regression needs for its weights and its leave-one-out residuals.
   *
   * @param solutions one x a row
   * @param inverseDiagonal the diagonal of (G + ridge I)⁻¹, as one row
   */
  public record RidgeFit(Matrix solutions, Matrix inverseDiagonal) {}

  /** Solves as {@link #solveRidge} does, with its one float64 copy of G outside the heap. */
  public static RidgeFit fitRidge(float[][] gram, double ridge, Matrix rows) {
    OpenBlas.load();
    int size = gram.length;
    double[] column = new double[size];
    try (DoublePointer system = new DoublePointer((long) size * size);
        DoublePointer sides = new DoublePointer(rows.data())) {
      for (int j = 0; j < size; j++) {
        for (int i = 0; i < size; i++) {
          column[i] = gram[j][i];
        }
        column[j] += ridge;
        system.position((long) j * size).put(column);
      }
      system.position(0);
      int order = openblas.LAPACK_COL_MAJOR;
      check(
          "dposv", LAPACKE_dposv(order, (byte) 'L', size, rows.rows(), system, size, sides, size));
      // The system was L Lᵀ, so its inverse's diagonal is the squared norms of L⁻¹'s columns.
      check("dtrtri", LAPACKE_dtrtri(order, (byte) 'L', (byte) 'N', size, system, size));
      RidgeFit fit = new RidgeFit(Matrix.zeros(rows.rows(), size), Matrix.zeros(1, size));
      sides.get(fit.solutions.data());
      for (int j = 0; j < size; j++) {
        system.position((long) j * size).get(column);
        for (int i = j; i < size; i++) {
          fit.inverseDiagonal.data()[j] += column[i] * column[i];
        }
      }
      return fit;
    }
  }

  private static Matrix gram(Matrix a, int transpose, int size, int depth) {
    OpenBlas.load();
    double[] gram = Matrix.zeros(size, size).data();
    cblas_dsyrk(
        CblasRowMajor, CblasUpper, transpose, size, depth, 1, a.data(), a.columns(), 0, gram, size);
    for (int row = 1; row < size; row++) {
      for (int column = 0; column < row; column++) {
        gram[row * size + column] = gram[column * size + row];
      }
    }
    return new Matrix(size, size, gram);
  }

  private static void check(String routine, int status) {
    if (status != 0) {
      throw new ArithmeticException(
          "LAPACK's %s failed with status %d; check that the features are finite"
              .formatted(routine, status));
    }
  }
}
