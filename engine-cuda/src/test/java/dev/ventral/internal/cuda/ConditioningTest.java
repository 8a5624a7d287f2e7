package dev.ventral.internal.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineOptions;
import dev.ventral.engine.Op;
import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.Gather;
import dev.ventral.engine.op.Omp;
import dev.ventral.engine.op.Window;
import dev.ventral.internal.kernels.CudaKernel;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Windows are measured in float32, and in float64 only where that would lose accuracy. */
@ExtendWith(Emulator.class)
class ConditioningTest {
  private static final Conditioning UNIT_CONTRAST =
      new Conditioning(true, Conditioning.Divisor.FLOORED_NORM, 1e-35f);
  private static final Op GATHER = new Gather(Window.POINT, UNIT_CONTRAST);

  @ParameterizedTest(name = "{0} values of size {1}, whose middle one is {2}")
  @CsvSource({
    "3888, 1, 0.5",
    "3888, 1e-30, 0",
    "3888, 1e-21, 0",
    "3888, 1e30, 0",
    "3888, 1e-3, 1000",
    "2000000, 0.3, 0.1"
  })
  void keepsFloat32sAccuracy(int length, float size, float middle) {
    Array row = Samples.gaussian(1, 1, length);
    for (int i = 0; i < length; i++) {
      row.data()[i] = size * Math.signum(row.data()[i]);
    }
    row.data()[length / 2] = middle;
    assertThat(Samples.relativeError(run(GATHER, row), Samples.expected(GATHER, row).get(0)))
        .isLessThan(1e-6);
  }

  @Test
  void ordinaryAndFlatWindowsNeedNoFloat64() {
    String ptx = CudaKernel.GATHER.ptx().text();
    Emulator.plant(CudaKernel.GATHER, ptx.replaceAll("(?m)^\\s*\\w[\\w.]*\\.f64.*$", "trap;"));
    Array rows = Samples.gaussian(1, 2, 768);
    Arrays.fill(rows.data(), 0, 768, 0.1f);
    assertThat(run(GATHER, rows).row(0)).containsOnly(0);

    rows.data()[0] = 1e30f;
    assertThatThrownBy(() -> run(GATHER, rows)).hasMessageContaining("LAUNCH_FAILED");
  }

  /** The fused pursuit measures eight windows in one warp. */
  @Test
  void aWindowThatNeedsFloat64LeavesItsNeighboursBitsAlone() {
    Op op = new Omp(Samples.unitRows(1, 75, 25), Window.POINT, UNIT_CONTRAST, 5, 0, 0);
    Array rows = Samples.gaussian(2, 8, 25);
    float[] before = run(op, rows).data();
    rows.data()[0] = 1e30f;
    assertThat(Arrays.copyOfRange(run(op, rows).data(), 75, 8 * 75))
        .isEqualTo(Arrays.copyOfRange(before, 75, 8 * 75));
  }

  private static Array run(Op op, Array input) {
    try (Engine engine = Gemm.OWN.open(EngineOptions.defaults())) {
      return Samples.run(engine, op, input).get(0);
    }
  }
}
