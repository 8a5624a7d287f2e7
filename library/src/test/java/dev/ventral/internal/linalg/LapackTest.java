package dev.ventral.internal.linalg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.ventral.engine.Array;
import dev.ventral.engine.op.MatMul;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class LapackTest {
  private static final Matrix A = new Matrix(2, 3, new double[] {1, 2, 3, 4, 5, 6});

  @Test
  void multipliesInEveryForm() {
    assertThat(Lapack.gramOfRows(A).data()).containsExactly(14, 32, 32, 77);
    assertThat(Lapack.multiply(A, MatMul.ROWS_BY_ROWS, A).data()).containsExactly(14, 32, 32, 77);
    assertThat(Lapack.gramOfColumns(A).data()).containsExactly(17, 22, 27, 22, 29, 36, 27, 36, 45);
    assertThat(Lapack.multiply(A, MatMul.COLUMNS_BY_COLUMNS, A).data())
        .isEqualTo(Lapack.gramOfColumns(A).data());
    assertThat(Lapack.multiply(new Matrix(1, 2, new double[] {1, -1}), MatMul.PLAIN, A).data())
        .containsExactly(-3, -3, -3);
  }

  @Test
  void eigenvectorsAreRowsWithTheLargestValueFirst() {
    Matrix gram = Lapack.gramOfColumns(A);
    Lapack.Eigen eigen = Lapack.symmetricEigen(gram);

    double root = Math.sqrt(91 * 91 - 4 * 54);
    assertThat(eigen.values())
        .containsExactly(new double[] {(91 + root) / 2, (91 - root) / 2, 0}, within(1e-12));
    assertThat(Lapack.gramOfRows(eigen.vectors()).data())
        .containsExactly(new double[] {1, 0, 0, 0, 1, 0, 0, 0, 1}, within(1e-12));
    double[] top = eigen.vectors().row(0);
    assertThat(gram.combineRows(top))
        .containsExactly(
            Arrays.stream(top).map(x -> x * eigen.values()[0]).toArray(), within(1e-12));
  }

  @Test
  void solvesEachRowAgainstARidge() {
    Matrix solutions =
        Lapack.solveRidge(
            Lapack.gramOfRows(A), 1, new Matrix(3, 2, new double[] {15, 32, 32, 78, -17, -46}));

    assertThat(solutions.data()).containsExactly(new double[] {1, 0, 0, 1, 1, -1}, within(1e-12));
  }

  @Test
  void standardisingSilencesAColumnThatNeverVaried() {
    Array rows = Array.ofRows(new float[] {1e6f + 1, 0.1f}, new float[] {1e6f + 5, 0.1f});

    assertThat(Standardiser.fit(2, rows::row).apply(new float[] {1e6f + 7, 9}))
        .containsExactly(2, 0);
  }
}
