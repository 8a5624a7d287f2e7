package dev.ventral.internal.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineOptions;
import dev.ventral.engine.Engines;
import dev.ventral.engine.Op;
import dev.ventral.engine.Precision;
import dev.ventral.engine.op.Correlate;
import dev.ventral.engine.op.MatMul;
import dev.ventral.internal.cuda.Emulator.Card;
import dev.ventral.internal.cuda.Emulator.Setting;
import dev.ventral.internal.cuda.driver.Natives;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Which routine multiplies matrices, at what precision, and what the engine says of both. */
@ExtendWith(Emulator.class)
class ProductsTest {
  private static final EngineOptions EXACT = EngineOptions.defaults();
  private static final EngineOptions FAST = EXACT.withPrecision(Precision.FAST);
  private static final Array SQUARE = Samples.gaussian(3, 256, 256);
  private static final double FLOAT32_ERROR = 2e-6;

  @ParameterizedTest
  @EnumSource(Gemm.class)
  void fastPrecisionUsesTensorCoresWhereThereAreAny(Gemm gemm) {
    boolean hasTf32 = gemm != Gemm.OWN && Natives.driver().cards().get(0).major() >= 8;
    try (Engine exact = gemm.open(EXACT);
        Engine fast = gemm.open(FAST)) {
      assertThat(error(exact, MatMul.PLAIN, SQUARE, SQUARE)).isBetween(0.0, FLOAT32_ERROR);
      double fastError = error(fast, MatMul.PLAIN, SQUARE, SQUARE);
      if (hasTf32) {
        // TF32 keeps ten bits of each operand.
        assertThat(fastError).isBetween(1e-5, 2e-3);
        assertThat(fast.fingerprint()).isNotEqualTo(exact.fingerprint());
      } else {
        assertThat(fastError).isBetween(0.0, FLOAT32_ERROR);
        assertThat(fast.fingerprint()).isEqualTo(exact.fingerprint());
        assertThat(fast.description()).contains("fast precision changes nothing");
      }
    }
  }

  @ParameterizedTest
  @EnumSource(Card.class)
  void theTestOfFastPrecisionHoldsOnEveryCard(Card card) {
    card.pose();
    fastPrecisionUsesTensorCoresWhereThereAreAny(Gemm.CUBLAS_12);
  }

  @Test
  void aProductThatAsksToBeExactIsSoAtFastPrecision() {
    try (Engine fast = Engines.open("cuda", FAST)) {
      assertThat(error(fast, MatMul.ROWS_BY_ROWS.exactly(), SQUARE, SQUARE))
          .isBetween(0.0, FLOAT32_ERROR);
      assertThat(error(fast, Correlate.rowsWith(SQUARE).exactly(), SQUARE))
          .isBetween(0.0, FLOAT32_ERROR);
    }
  }

  @Test
  void aWorkingCublasIsNamedAndNeedsNoExcuse() {
    Card.H100.pose();
    assertThat(description()).isEqualTo("matrix products by cuBLAS 13.0.0");
  }

  @Test
  void aCublasThatCannotStartIsNeverListedAsTheOneInUse() {
    Setting.BROKEN_CUBLAS.set(1);
    assertThat(new CudaProvider().probe().reason()).doesNotContain("cuBLAS");
    assertThat(description())
        .startsWith("matrix products by own GEMM; ")
        .containsPattern("cuBLAS 13 in \\S+ cannot start: cuBLAS failed with status 1")
        .containsPattern("cuBLAS 12 in \\S+ cannot start");
  }

  @Test
  void aCardTooOldForCublas13GetsCublas12AndTheReason() {
    Card.GTX_1080.pose();
    assertThat(description())
        .startsWith("matrix products by cuBLAS 12.0.0; ")
        .contains("it needs compute capability 7.5, and this card has 6.1");
  }

  private static String description() {
    try (Engine engine = Engines.open("cuda", EXACT)) {
      return engine.description();
    }
  }

  private static double error(Engine engine, Op op, Array... inputs) {
    return Samples.relativeError(
        Samples.run(engine, op, inputs).get(0), Samples.expected(op, inputs).get(0));
  }
}
