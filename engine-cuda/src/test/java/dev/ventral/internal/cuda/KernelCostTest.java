package dev.ventral.internal.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineOptions;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Op;
import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.Correlate;
import dev.ventral.engine.op.Omp;
import dev.ventral.engine.op.Window;
import dev.ventral.internal.cuda.Emulator.Card;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the kernels that {@code mhmp} spends most on to budgets of warp instructions. */
@ExtendWith(Emulator.class)
class KernelCostTest {
  private static final int WINDOWS_ACROSS = 8;
  private static final int WINDOWS = WINDOWS_ACROSS * WINDOWS_ACROSS;
  private static final Conditioning CENTRED =
      new Conditioning(true, Conditioning.Divisor.CONSTANT, 1);

  /** The last two columns are the budgets for a window on the newest card and on the oldest. */
  @ParameterizedTest(name = "{0}, windows of {1} x {1} x {2}")
  @CsvSource({
    "ompFusedSmall,  5,  1,  75,   5,  650,  710",
    "ompFusedMedium, 10, 1,  300,  5,  2100, 2160",
    "ompShort,       16, 3,  1000, 5,  1750, 1870",
    "ompLong,        4,  10, 1000, 10, 6050, 6300",
    "gather,         16, 3,  16,   1,  730,  730",
    "gather,         36, 3,  16,   1,  2500, 2500"
  })
  void aWindowStaysWithinItsBudget(
      String kernel, int side, int channels, int atoms, int sparsity, long newest, long oldest) {
    Array dictionary = Samples.unitRows(1, atoms, side * side * channels);
    Op op = new Omp(dictionary, Window.of(side, 1), CENTRED, sparsity, 0, 0);
    int extent = side + WINDOWS_ACROSS - 1;
    Array map = Samples.gaussian(2, extent, extent, channels);
    String name = "instructions." + kernel;
    assertThat(counts(Card.H100, op, map).get(name)).isLessThan(WINDOWS * newest);
    assertThat(counts(Card.GTX_1080, op, map).get(name)).isLessThan(WINDOWS * oldest);
  }

  @Test
  void grayNeedsNoMatrixProduct() {
    Op luma = Correlate.rowsWith(Array.ofRows(new float[] {0.299f, 0.587f, 0.114f}));
    Array picture = Samples.gaussian(1, 200, 300, 3);
    try (Engine engine = Gemm.CUBLAS_12.open(EngineOptions.defaults())) {
      assertThat(Emulator.countsOf(() -> Samples.run(engine, luma, picture)))
          .doesNotContainKey("products")
          .containsEntry("launches", 1L)
          .containsEntry("launches.project", 1L);
    }
  }

  private static Map<String, Long> counts(Card card, Op op, HostArray input) {
    card.pose();
    try (Engine engine = Gemm.CUBLAS_12.open(EngineOptions.defaults())) {
      return Emulator.countsOf(() -> Samples.run(engine, op, input));
    }
  }
}
