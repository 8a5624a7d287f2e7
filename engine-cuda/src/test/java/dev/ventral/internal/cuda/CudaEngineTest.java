package dev.ventral.internal.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineOptions;
import dev.ventral.engine.EngineProvider;
import dev.ventral.engine.Engines;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.conformance.OperationTypes;
import dev.ventral.engine.op.Binary;
import dev.ventral.engine.op.Correlate;
import dev.ventral.engine.op.Normalize;
import dev.ventral.engine.op.Omp;
import dev.ventral.engine.op.Unary;
import dev.ventral.internal.cuda.Emulator.Setting;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What this engine promises beyond the conformance suite. */
@ExtendWith(Emulator.class)
class CudaEngineTest {
  private static final EngineOptions DEFAULTS = EngineOptions.defaults();
  private static final Array MATRIX = Samples.gaussian(1, 40, 200);
  private static final Correlate PRODUCT = Correlate.rowsWith(Samples.gaussian(2, 40, 200));

  @Test
  void autoChoosesItAndAnEmulatedRunSaysSo() {
    Emulator.folder();
    EngineProvider provider = Engines.select(Engines.AUTO);
    assertThat(provider.name()).isEqualTo("cuda");
    assertThat(provider.probe().devices()).containsExactly("emulated on the CPU, not a GPU");
    try (Engine engine = provider.open(DEFAULTS)) {
      assertThat(engine.fingerprint()).contains("emulated", "cuBLAS 13", "exact");
    }
  }

  @Test
  void aDriverForCuda12GetsCublas12() {
    Setting.DRIVER_VERSION.set(12040);
    try (Engine engine = Engines.open("cuda", DEFAULTS)) {
      assertThat(engine.fingerprint()).contains("driver 12.4", "cuBLAS 12");
    }
  }

  @Test
  void everyOperationIsSupportedAndNoOther() {
    try (Engine engine = Engines.open("cuda", DEFAULTS)) {
      assertThat(OperationTypes.examples()).allMatch(engine::supports);
      assertThat(engine.supports(shapes -> shapes)).isFalse();
    }
  }

  @Test
  void oneThreadCanAlternateBetweenTwoDevices() {
    Setting.DEVICES.set(2);
    assertThat(new CudaProvider().probe().devices()).hasSize(2);
    try (Engine first = Engines.open("cuda", DEFAULTS);
        Engine second = Engines.open("cuda", DEFAULTS.withDevice(1));
        Scope onFirst = first.newScope();
        Scope onSecond = second.newScope()) {
      Tensor x = onFirst.upload(MATRIX);
      Tensor y = onSecond.upload(MATRIX);
      for (Op op : List.of(Unary.ABS, PRODUCT, new Normalize())) {
        x = onFirst.apply(op, x);
        y = onSecond.apply(op, y);
      }
      assertThat(x.read(0)).isEqualTo(y.read(0));

      Setting.LOSE_DEVICE.set(1);
      assertThatThrownBy(() -> Samples.run(second, Unary.ABS, MATRIX)).hasMessageContaining("lost");
      assertThat(onFirst.apply(Unary.ABS, x).read(0).data()).isNotEmpty();
    }
    assertThatThrownBy(() -> Engines.open("cuda", DEFAULTS.withDevice(2)))
        .hasMessageContaining("choose 0 to 1");
  }

  /** The emulator runs a kernel only when something waits for it, so the fault shows who waits. */
  @Test
  void neitherRunningNorPreparingNorClosingAPlanWaitsForAScope() {
    try (Engine engine = Engines.open("cuda", DEFAULTS)) {
      Scope scope = engine.newScope();
      Setting.LOSE_DEVICE.set(1);
      Tensor tensor = scope.apply(Unary.ABS, scope.upload(MATRIX));
      scope.apply(PRODUCT, tensor).close();
      try (Plan plan = engine.prepare(PRODUCT)) {
        scope.apply(plan, tensor);
      }
      assertThatThrownBy(() -> tensor.read(0)).hasMessageContaining("lost");
    }
  }

  @Test
  void memoryFreedUnderQueuedWorkIsNotGivenToAnotherScope() {
    Array expected = Samples.expected(PRODUCT, MATRIX).get(0);
    try (Engine engine = Engines.open("cuda", DEFAULTS);
        Scope slow = engine.newScope()) {
      Tensor result;
      try (Plan plan = engine.prepare(PRODUCT);
          Tensor input = slow.upload(MATRIX)) {
        slow.upload(Samples.gaussian(3, 1)).read(0);
        result = slow.apply(plan, input);
      }
      try (Scope quick = engine.newScope()) {
        quick.upload(Array.zeros(MATRIX.shape()));
        quick.upload(Array.zeros(MATRIX.shape()));
      }
      assertThat(Samples.relativeError(result.read(0), expected)).isBetween(0.0, 1e-5);
    }
  }

  @Test
  void aLongLivedScopeReusesItsMemory() {
    Emulator.folder();
    try (Engine engine = Engines.open("cuda", DEFAULTS);
        Scope scope = engine.newScope()) {
      Tensor signals = scope.upload(MATRIX);
      Set<Long> allocated = new HashSet<>();
      for (int iteration = 0; iteration < 20; iteration++) {
        try (Plan plan = engine.prepare(Omp.ofRows(Samples.unitRows(iteration, 30, 200), 3))) {
          List<Tensor> coded = scope.run(plan, signals);
          try (Tensor sums = scope.apply(Binary.MULTIPLY.with(2), coded.get(1))) {
            sums.read(0);
          }
          coded.forEach(Tensor::close);
        }
        allocated.add(Emulator.allocatedBytes(0));
      }
      assertThat(allocated).hasSize(1);
    }
  }

  @Test
  void closingTheEngineClosesItsScopes() {
    Engine engine = Engines.open("cuda", DEFAULTS);
    Scope scope = engine.newScope();
    Tensor tensor = scope.apply(PRODUCT, scope.upload(MATRIX));
    engine.close();
    assertThat(engine.liveBytes()).isZero();
    assertThatThrownBy(() -> tensor.read(0)).isInstanceOf(IllegalStateException.class);
  }
}
