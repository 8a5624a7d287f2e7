package dev.ventral.internal.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ventral.engine.Array;
import dev.ventral.engine.Availability;
import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineException;
import dev.ventral.engine.EngineOptions;
import dev.ventral.engine.Engines;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.SparseArray;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.MatMul;
import dev.ventral.engine.op.Omp;
import dev.ventral.engine.op.Unary;
import dev.ventral.internal.cuda.Emulator.Setting;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Faults of the driver and the device, injected through the emulator. */
@ExtendWith(Emulator.class)
class FaultTest {
  private static final EngineOptions DEFAULTS = EngineOptions.defaults();
  private static final Array MATRIX = Samples.gaussian(1, 64, 64);
  private static final Omp OMP = Omp.ofRows(Samples.unitRows(2, 80, 64), 7);

  @Test
  void aBatchPastTheBudgetSaysWhatItNeedsAndASmallerOneRuns() {
    Setting.MEMORY_KIB.set(1024);
    try (Engine engine = Engines.open("cuda", DEFAULTS);
        Scope scope = engine.newScope()) {
      Tensor many = scope.upload(Collections.nCopies(32, MATRIX));
      long held = engine.liveBytes();
      assertThatThrownBy(() -> scope.apply(Unary.ABS, many))
          .isInstanceOf(EngineException.OutOfMemory.class)
          .hasMessageContaining("no room for 0.5 MiB more");
      assertThat(engine.liveBytes()).isEqualTo(held);
      many.close();
      assertThat(scope.apply(Unary.ABS, scope.upload(Collections.nCopies(16, MATRIX))).read(15))
          .isEqualTo(Samples.expected(Unary.ABS, MATRIX).get(0));
    }
  }

  @Test
  void memoryTakenByAnotherProcessLeaksNothingWhereverItRunsOut() {
    int failures = 0;
    for (int kib = 0; kib <= 96; kib += 2) {
      Setting.MEMORY_KIB.set(1 << 20);
      try (Engine engine = Engines.open("cuda", DEFAULTS)) {
        Setting.MEMORY_KIB.set(kib);
        try {
          Samples.run(engine, OMP, MATRIX);
        } catch (EngineException.OutOfMemory e) {
          failures++;
        }
        assertThat(engine.liveBytes()).isZero();
      }
      assertThat(Emulator.allocatedBytes(0)).isZero();
    }
    assertThat(failures).as("of 49 limits").isBetween(10, 48);
  }

  @Test
  void aRefusedLaunchNamesTheKernelAndTheEngineGoesOn() {
    try (Engine engine = Engines.open("cuda", DEFAULTS)) {
      List<Array> before = Samples.run(engine, OMP, MATRIX);
      Setting.REFUSE_LAUNCH.set(3);
      assertThatThrownBy(() -> Samples.run(engine, OMP, MATRIX))
          .isExactlyInstanceOf(EngineException.class)
          .hasMessageContainingAll(
              "launching the kernel ompLong", "OUT_OF_RESOURCES", "engine cpu");
      assertThat(engine.liveBytes()).isZero();
      assertThat(Samples.run(engine, OMP, MATRIX)).isEqualTo(before);
    }
  }

  @Test
  void aLostDeviceIsReportedByEveryLaterCallAndStillCloses() {
    try (Engine engine = Engines.open("cuda", DEFAULTS)) {
      Setting.LOSE_DEVICE.set(2);
      for (int attempt = 0; attempt < 2; attempt++) {
        assertThatThrownBy(() -> Samples.run(engine, OMP, MATRIX))
            .isExactlyInstanceOf(EngineException.class)
            .hasMessageContainingAll("the device was lost", "nvidia-smi");
      }
      assertThat(engine.liveBytes()).isZero();
    }
    assertThat(Emulator.allocatedBytes(0)).isZero();
  }

  @Test
  void aLostDeviceThatCublasMeetsFirstIsNamedAsSuch() {
    try (Engine engine = Engines.open("cuda", DEFAULTS)) {
      Scope scope = engine.newScope();
      Tensor matrix = scope.upload(MATRIX);
      scope.apply(MatMul.PLAIN, matrix, matrix).close();
      Setting.LOSE_DEVICE.set(1);
      assertThatThrownBy(() -> Samples.run(engine, Unary.ABS, MATRIX)).hasMessageContaining("lost");
      assertThatThrownBy(() -> scope.apply(MatMul.PLAIN, matrix, matrix))
          .hasMessageContaining("the device was lost");
    }
  }

  @Test
  void aFaultInWorkThatIsNeverReadIsReportedWhenTheScopeCloses() {
    try (Engine engine = Engines.open("cuda", DEFAULTS)) {
      Scope scope = engine.newScope();
      Setting.LOSE_DEVICE.set(1);
      scope.apply(Unary.ABS, scope.upload(MATRIX));
      assertThatThrownBy(scope::close).hasMessageContaining("the device was lost");
    }
  }

  @Test
  void anOldDriverSaysWhichVersionIsNeeded() {
    Setting.DRIVER_VERSION.set(11080);
    assertThatThrownBy(() -> Engines.open("cuda", DEFAULTS))
        .isInstanceOf(EngineException.class)
        .hasMessageContainingAll("only CUDA 11.8", "driver 525 or later", "CUDA 12.0");
    assertThat(Engines.select(Engines.AUTO).name()).isEqualTo("cpu");
  }

  @Test
  void aDriverThatRefusesThePtxSaysWhichVersionIsNeeded() {
    try (Engine engine = Engines.open("cuda", DEFAULTS)) {
      Setting.DRIVER_VERSION.set(11080);
      assertThatThrownBy(() -> Samples.run(engine, Unary.ABS, MATRIX))
          .hasMessageContainingAll("too old", "driver 525 or later");
    }
  }

  @Test
  void aDriverWithNoDeviceSaysWhatToCheck() {
    Setting.DEVICES.set(0);
    Availability availability = new CudaProvider().probe();
    assertThat(availability.available()).isFalse();
    assertThat(availability.reason()).contains("sees no GPU", "CUDA_VISIBLE_DEVICES");
  }

  @Test
  void aMalformedSparseArrayNeverReachesTheDevice() {
    Shape shape = Shape.of(2, 3);
    try (Engine engine = Engines.open("cuda", DEFAULTS);
        Scope scope = engine.newScope()) {
      assertThatThrownBy(
              () ->
                  scope.upload(
                      SparseArray.of(shape, new int[] {0, 1, 1}, new int[] {3}, new float[1])))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("column 3");
      assertThatThrownBy(
              () ->
                  scope.upload(
                      SparseArray.of(shape, new int[] {0, 9, 1}, new int[1], new float[1])))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("row 1");
      SparseArray repeating =
          SparseArray.of(shape, new int[] {0, 1, 4}, new int[] {2, 2, 0, 2}, new float[4]);
      assertThatThrownBy(() -> scope.upload(repeating))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContainingAll("row 1", "column 2 twice");
      assertThat(engine.liveBytes()).isZero();
    }
  }
}
