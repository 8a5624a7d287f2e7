package dev.ventral.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class ArraysTest {
  private static final Array MATRIX =
      Array.ofRows(new float[][] {{0, 2, 0}, {0, 0, 0}, {-4, 0, 5}});

  @Test
  void aShapeIsReadAsAMatrixOfItsLastAxis() {
    Shape map = Shape.of(4, 5, 3);
    assertThat(List.of(map.rank(), map.rows(), map.columns())).containsExactly(3, 20, 3);
    assertThat(map.withColumns(7))
        .isEqualTo(Shape.of(4, 5, 7))
        .hasSameHashCodeAs(Shape.of(4, 5, 7));
    assertThat(Shape.of(6).rows()).isEqualTo(1);
    assertThat(Shape.of(1_000_000, 3888).size()).isEqualTo(3_888_000_000L);
  }

  @Test
  void aShapeKeepsItsOwnExtents() {
    int[] extents = {2, 3};
    Shape shape = Shape.of(extents);
    extents[0] = 9;
    shape.extents()[1] = 9;
    assertThat(shape).hasToString("[2, 3]");
  }

  @Test
  void impossibleShapesAreRefusedWithTheirValues() {
    assertThatIllegalArgumentException().isThrownBy(Shape::of);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Shape.of(2, -1))
        .withMessageContaining("[2, -1]");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> MATRIX.reshape(2, 4))
        .withMessageContaining("needs 8 values, not 9");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Array.zeros(Shape.of(1_000_000, 3888)))
        .withMessageContaining("split it");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Array.ofRows(new float[2], new float[3]))
        .withMessageContaining("row 1 has 3");
  }

  @Test
  void rowsAreCopiedAndReshapingShares() {
    assertThat(MATRIX.row(2)).containsExactly(-4, 0, 5);
    assertThat(MATRIX.rows(1, 3).shape()).isEqualTo(Shape.of(2, 3));
    assertThat(MATRIX.reshape(9).data()).isSameAs(MATRIX.data());
    assertThat(MATRIX.reshape(9)).isNotEqualTo(MATRIX);
    assertThatThrownBy(() -> MATRIX.get(0, 3)).isInstanceOf(IndexOutOfBoundsException.class);
    assertThatThrownBy(() -> MATRIX.rows(2, 4)).isInstanceOf(IndexOutOfBoundsException.class);
  }

  @Test
  void sparseStorageIsCompressedRows() {
    SparseArray sparse = MATRIX.sparse();
    assertThat(sparse.starts()).containsExactly(0, 1, 1, 3);
    assertThat(sparse.columns()).containsExactly(1, 0, 2);
    assertThat(sparse.values()).containsExactly(2, -4, 5);
    assertThat(sparse.dense()).isEqualTo(MATRIX);
    assertThat(Array.ofRows(new float[] {0, Float.NaN}).sparse().entries()).isEqualTo(1);
  }

  @Test
  void rowStartsMustFitTheShapeAndTheEntries() {
    for (int[] starts : new int[][] {{0, 1}, {1, 1, 1}, {0, 1, 2}}) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> SparseArray.of(Shape.of(2, 3), starts, new int[1], new float[1]))
          .withMessageContaining("needs 3 row starts");
    }
  }
}
