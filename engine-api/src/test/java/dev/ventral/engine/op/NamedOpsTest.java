package dev.ventral.engine.op;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class NamedOpsTest {
  private static final Array GABORS = Gabor.ofSide(7).filters(4);
  private static final Array ROWS = GABORS.reshape(4, 49);

  @Test
  void everyOperationTakesFiltersInTheSameShapes() {
    for (Array filters : List.of(GABORS, GABORS.reshape(4, 7, 7, 1))) {
      Correlate spelledOut = new Correlate(ROWS, Window.of(7, 1), Conditioning.NONE);
      assertThat(Correlate.of(filters)).isEqualTo(spelledOut);
      assertThat(new Correlate(filters, Window.of(7, 1), Conditioning.NONE)).isEqualTo(spelledOut);
      assertThat(FilterBank.of(filters)).isEqualTo(new FilterBank(List.of(GABORS), 1e-3f));
      assertThat(Omp.of(filters, 2))
          .isEqualTo(new Omp(ROWS, Window.of(7, 1), Conditioning.NONE, 2, 0, 0));
    }
    assertThat(Omp.of(ROWS, 2)).isEqualTo(Omp.ofRows(ROWS, 2));
    assertThat(FilterBank.gabor(4, 7, 9))
        .isEqualTo(FilterBank.of(GABORS, Gabor.ofSide(9).filters(4)));
  }

  @Test
  void eachChangeKeepsTheOthers() {
    Window window = new Window(7, 2, 3, 3);
    Conditioning contrast = new Conditioning(true, Conditioning.Divisor.FLOORED_NORM, 0.1f);
    assertThat(Conditioning.CENTRED.withFlooredNorm(0.1f)).isEqualTo(contrast);
    assertThat(Conditioning.NONE.withSoftNorm(9).divisorFor(16)).isEqualTo(5);
    assertThat(Correlate.of(GABORS).exactly().withConditioning(contrast).padded().withStride(2))
        .isEqualTo(new Correlate(ROWS, window, contrast, true));
    assertThat(
            Omp.of(GABORS, 3)
                .withMaxError(2)
                .withTolerance(0.5f)
                .withStride(2)
                .padded()
                .withConditioning(contrast))
        .isEqualTo(new Omp(ROWS, window, contrast, 3, 0.5f, 0, 2));
    assertThat(Pool.max(4, 2)).isEqualTo(new Pool(Window.of(4, 2), Reduction.MAX));
    assertThat(Pool.sum(4, 2)).isEqualTo(new Pool(Window.of(4, 2), Reduction.SUM));
  }

  @Test
  void paddingKeepsTheSizeAtOddAndEvenSides() {
    for (int side = 1; side <= 6; side++) {
      Correlate op = Correlate.of(Array.zeros(Shape.of(2, side, side, 3))).padded();
      assertThat(op.outputShapes(List.of(Shape.of(9, 4, 3)))).containsExactly(Shape.of(9, 4, 2));
    }
  }

  @Test
  void aGaborFilterIsAWaveUnderAnEnvelope() {
    Array filters =
        Gabor.ofSide(9)
            .withWavelength(4)
            .withDeviation(2)
            .withAspect(0.5)
            .filters(2)
            .reshape(2, 81);
    // A corner lies outside the circle, so it shows the mean that was subtracted.
    double zero = filters.get(0, 0);
    double centre = filters.get(0, 40) - zero;
    double trough = -Math.exp(-0.5);
    double ridge = Math.exp(-0.125);
    int twoDown = 40 + 18;
    int twoAcross = 40 + 2;
    assertThat((filters.get(0, twoDown) - zero) / centre).isCloseTo(trough, within(1e-6));
    assertThat((filters.get(0, twoAcross) - zero) / centre).isCloseTo(ridge, within(1e-6));
    assertThat((filters.get(1, twoAcross) - zero) / centre).isCloseTo(trough, within(1e-6));
  }

  @Test
  void mistakesAreRefusedWithTheirValues() {
    refused(() -> Correlate.of(Array.zeros(Shape.of(4, 7, 5))), "not [4, 7, 5]");
    refused(() -> new Correlate(GABORS, Window.of(5, 1), Conditioning.NONE), "window of side 5");
    refused(() -> FilterBank.of(Array.zeros(Shape.of(4, 7, 7, 3))), "one channel");
    refused(() -> Omp.of(Array.ofRows(new float[] {1, 0}, new float[] {3, 4}), 1), "1 has norm 5");
    refused(() -> Gabor.ofSide(8), "odd and at least 3, not 8");
    refused(() -> Gabor.ofSide(201), "not 201");
    refused(() -> Gabor.ofSide(7).withDeviation(Double.NaN), "NaN");
    refused(() -> Gabor.ofSide(7).filters(0), "not 0 and 7");
    refused(() -> Filters.normalised(2, 3, (filter, x, y) -> filter == 0 ? x : 1), "1 is constant");
  }

  private static void refused(ThrowingCallable use, String words) {
    assertThatIllegalArgumentException().isThrownBy(use).withMessageContaining(words);
  }
}
