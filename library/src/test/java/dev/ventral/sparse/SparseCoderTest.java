package dev.ventral.sparse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.job.Job;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SparseCoderTest {
  private static final Planted PLANTED = Planted.of(40, 128, 3, 50, 1);

  private static Array encode(Array atoms, int sparsity, Array signals) {
    try (SparseCoder coder = SparseCoder.open(atoms, sparsity)) {
      return coder.encode(signals).dense();
    }
  }

  @Test
  void recoversPlantedCodes() {
    assertThat(encode(PLANTED.atoms(), 3, PLANTED.signals()).data())
        .containsExactly(PLANTED.codes().data(), within(1e-4f));
  }

  @Test
  void codesSuitAtomsOfAnyLength() {
    Array atoms =
        Array.ofRows(
            new float[] {100, 0, 0},
            new float[] {0, 1e-25f, 0},
            new float[] {0, 0, 0},
            new float[] {0, 0, 2});
    float[] code = encode(atoms, 2, Array.ofRows(new float[] {1, 3, 4})).data();
    assertThat(code[0]).as("the long atom is not favoured").isZero();
    assertThat(code[1]).isCloseTo(3e25f, within(1e19f));
    assertThat(code[2]).isZero();
    assertThat(code[3]).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e-33, 1e-20, 1e-9, 1e9, 1e20, 1e35})
  void codesScaleWithTheSignal(double factor) {
    Array codes = encode(PLANTED.atoms(), 3, Planted.scaled(PLANTED.signals(), factor));
    assertThat(Planted.scaled(codes, 1 / factor).data())
        .containsExactly(PLANTED.codes().data(), within(1e-4f));
  }

  @Test
  void duplicateAtomsAndZeroSignalsGetShortCodes() {
    Array atoms = Array.ofRows(new float[] {1, 0}, new float[] {1, 0}, new float[] {-1, 0});
    assertThat(encode(atoms, 2, Array.ofRows(new float[] {2, 5}, new float[] {0, 0})).data())
        .containsExactly(2, 0, 0, 0, 0, 0);
  }

  @Test
  void toleranceStopsEarly() {
    Array atoms = Array.ofRows(new float[] {1, 0, 0}, new float[] {0, 1, 0}, new float[] {0, 0, 1});
    try (SparseCoder coder = SparseCoder.open(atoms, 3, 0.1, Job.defaults())) {
      assertThat(coder.encode(Array.ofRows(new float[] {10, 5, 1})).dense().data())
          .containsExactly(10, 5, 0);
    }
  }

  @Test
  void chunksOfManySignalsJoinInOrder() {
    Array signals = Array.zeros(Shape.of(300_000, 2));
    for (int row = 0; row < 300_000; row++) {
      signals.data()[2 * row + row % 2] = row;
    }
    assertThat(encode(Array.ofRows(new float[] {1, 0}, new float[] {0, 1}), 1, signals))
        .isEqualTo(signals);
    assertThat(encode(PLANTED.atoms(), 3, Array.zeros(Shape.of(0, 128))).shape())
        .isEqualTo(Shape.of(0, 40));
  }

  @Test
  void badInputIsRefusedWithItsValues() {
    assertThatThrownBy(() -> SparseCoder.open(PLANTED.atoms(), 41))
        .hasMessageContaining("sparsity 41")
        .hasMessageContaining("choose 1 to 40");
    assertThatThrownBy(() -> encode(PLANTED.atoms(), 3, Array.zeros(Shape.of(128, 7))))
        .hasMessageContaining("signals look transposed");
    assertThatThrownBy(() -> encode(PLANTED.atoms(), 3, Array.zeros(Shape.of(7, 40))))
        .hasMessageContaining("dictionary looks transposed");
    assertThatThrownBy(
            () ->
                encode(
                    Array.ofRows(new float[] {1, Float.NEGATIVE_INFINITY}),
                    1,
                    Array.zeros(Shape.of(1, 2))))
        .hasMessageContaining("atoms hold -Infinity");

    Array signals = Array.zeros(Shape.of(200_000, 2));
    signals.data()[2 * 150_000 + 1] = Float.NaN;
    try (SparseCoder coder = SparseCoder.open(Array.ofRows(new float[] {1, 0}), 1)) {
      assertThatThrownBy(() -> coder.encode(Signals.of(signals)))
          .hasMessageContaining("NaN at row 150000, column 1");
    }
  }
}
