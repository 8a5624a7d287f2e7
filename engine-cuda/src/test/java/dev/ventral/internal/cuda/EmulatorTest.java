package dev.ventral.internal.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineOptions;
import dev.ventral.engine.op.Omp;
import dev.ventral.engine.op.Unary;
import dev.ventral.internal.cuda.Emulator.Card;
import dev.ventral.internal.cuda.Emulator.Setting;
import dev.ventral.internal.cuda.driver.Driver;
import dev.ventral.internal.cuda.driver.Natives;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The emulator's counts, its cards, and its mode with the kernels off. */
@ExtendWith(Emulator.class)
class EmulatorTest {
  private static final Array SIGNALS = Samples.gaussian(1, 50, 200);
  private static final Omp OMP = Omp.ofRows(Samples.unitRows(2, 40, 200), 3);

  @ParameterizedTest
  @CsvSource({
    "GTX_1080, 8, 20, 6, 1",
    "T4, 15, 40, 7, 5",
    "RTX_3060, 12, 28, 8, 6",
    "H100, 80, 132, 9, 0"
  })
  void posesAsACard(Card posed, long gib, int multiprocessors, int major, int minor) {
    posed.pose();
    Driver.Card card = Natives.driver().cards().get(0);
    assertThat(card.bytes()).isEqualTo(gib << 30);
    assertThat(List.of(card.multiprocessors(), card.major(), card.minor()))
        .containsExactly(multiprocessors, major, minor);
  }

  @Test
  void countsWhatOneOperationAsksFor() {
    try (Engine engine = Gemm.OWN.open(EngineOptions.defaults())) {
      assertThat(Emulator.countsOf(() -> Samples.run(engine, Unary.ABS, SIGNALS)))
          .containsEntry("launches", 1L)
          .containsEntry("launches.unary", 1L)
          .containsEntry("allocations", 2L)
          .containsEntry("bytesUp", 40_000L)
          .containsEntry("bytesDown", 40_000L)
          .containsEntry("waits", 1L);
    }
  }

  @Test
  void countsRepeatInEitherOrderAndOnlyInstructionsNeedTheKernels() {
    Map<String, Long> counts = countsOfCoding();
    assertThat(counts).containsKeys("instructions", "products");
    Setting.REVERSE_ORDER.set(1);
    assertThat(countsOfCoding()).isEqualTo(counts);

    Setting.KERNELS_OFF.set(1);
    counts.keySet().removeIf(name -> name.startsWith("instructions") || name.equals("bytesDown"));
    assertThat(countsOfCoding()).containsAllEntriesOf(counts).doesNotContainKey("instructions");
  }

  @Test
  void withTheKernelsOffCodesAreEmptyEvenWithNoise() {
    Setting.KERNELS_OFF.set(1);
    try (Engine engine = Gemm.CUBLAS_13.open(EngineOptions.defaults())) {
      assertThat(Samples.run(engine, Unary.ABS, SIGNALS).get(0).data()).containsOnly(0);
      Setting.NOISE_PERCENT.set(10);
      assertThat(Samples.run(engine, OMP, SIGNALS).get(0).data()).containsOnly(0);
      float[] noise = Samples.run(engine, Unary.ABS, SIGNALS).get(0).data();
      assertThat(IntStream.range(0, noise.length).filter(i -> noise[i] > 0).count())
          .isBetween(900L, 1100L);
    }
  }

  private static Map<String, Long> countsOfCoding() {
    Map<String, Long> counts =
        Emulator.countsOf(
            () -> {
              try (Engine engine = Gemm.CUBLAS_13.open(EngineOptions.defaults())) {
                Samples.run(engine, OMP, SIGNALS);
              }
            });
    counts.remove("emulatorNanos");
    return counts;
  }
}
