package dev.ventral.internal.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.sun.management.ThreadMXBean;
import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineOptions;
import dev.ventral.engine.Engines;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.ResidentArray;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Binary;
import dev.ventral.engine.op.Concat;
import dev.ventral.engine.op.Flatten;
import dev.ventral.engine.op.MatMul;
import dev.ventral.engine.op.Normalize;
import dev.ventral.engine.op.Omp;
import dev.ventral.engine.op.Reduce;
import dev.ventral.engine.op.Reduction;
import dev.ventral.engine.op.Scalar;
import dev.ventral.engine.op.Unary;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A closed result's memory serves the next, and no caller can tell. */
class ReusedMemoryTest {
  private static final Array VALUES = Inputs.noise(1, 70, 90);

  private final Engine engine = Engines.open("cpu", EngineOptions.defaults().withThreads(2));
  private final Scope scope = engine.newScope();

  @AfterEach
  void close() {
    scope.close();
    engine.close();
  }

  static Stream<Arguments> operations() {
    Array zeros = Array.zeros(VALUES.shape());
    return Stream.of(
        arguments(Unary.EXP, List.of(VALUES)),
        arguments(Binary.ADD, List.of(VALUES, Inputs.noise(1, 1, 90))),
        arguments(new Scalar(Binary.MULTIPLY, 3), List.of(VALUES)),
        arguments(new Normalize(), List.of(VALUES)),
        arguments(new Normalize(), List.of(zeros)),
        arguments(new Reduce(Reduction.SUM, Reduce.Axis.ROWS), List.of(Inputs.noise(1, 3, 5000))),
        arguments(new Reduce(Reduction.SUM, Reduce.Axis.ROWS), List.of(Inputs.noise(1, 0, 5000))),
        arguments(MatMul.ROWS_BY_ROWS, List.of(VALUES, VALUES)),
        arguments(MatMul.ROWS_BY_ROWS, List.of(Inputs.noise(1, 70, 0), Inputs.noise(1, 90, 0))),
        arguments(
            new Concat(),
            List.of(Inputs.noise(1, 500, 131), Inputs.noise(1, 500, 3), Inputs.noise(1, 500, 200))),
        arguments(new Flatten(), List.of(Inputs.noise(1, 7), Inputs.noise(1, 333, 421), VALUES)));
  }

  @ParameterizedTest(name = "{index}: {0}")
  @MethodSource("operations")
  void aResultShowsNothingOfWhatItsMemoryHeld(Op op, List<Array> inputs) {
    Array expected;
    try (Engine reference = Engines.open("reference", EngineOptions.defaults());
        Scope plain = reference.newScope()) {
      expected = apply(plain, op, inputs);
    }
    spoilSpareMemory(expected.shape());

    float[] values = apply(scope, op, inputs).data();

    assertThat(IntStream.range(0, values.length))
        .isNotEmpty()
        .allMatch(i -> Math.abs(values[i] - expected.data()[i]) < 1e-4);
  }

  static Stream<Object> waysOut() {
    return Stream.of(
        way("read", (scope, tensor) -> constant(tensor.read(0))),
        way("read by the scope", (scope, tensor) -> constant(scope.read(tensor).get(0))),
        way("read sparsely", (scope, tensor) -> tensor.readSparse(0)::dense),
        way(
            "kept",
            (scope, tensor) -> {
              ResidentArray kept = scope.keep(tensor).get(0);
              return () -> kept.read().dense();
            }),
        way(
            "stacked",
            (scope, tensor) -> {
              Tensor stacked = scope.stack(tensor);
              return () -> stacked.read(0);
            }));
  }

  @ParameterizedTest
  @MethodSource("waysOut")
  void valuesThatLeftATensorOutliveIt(BiFunction<Scope, Tensor, Supplier<Array>> way) {
    Supplier<Array> values;
    try (Tensor result = copyOf(VALUES)) {
      values = way.apply(scope, result);
    }
    spoilSpareMemory(VALUES.shape());

    assertThat(values.get()).isEqualTo(VALUES);
  }

  @Test
  void weightsOutliveTheirTensor() {
    Omp op = Omp.ofRows(Inputs.unitRows(70, 90), 3);
    Plan plan;
    try (Tensor weights = copyOf(op.atoms())) {
      plan = scope.prepare(op, weights);
    }
    spoilSpareMemory(op.atoms().shape());

    Tensor signals = scope.upload(Inputs.noise(1, 4, 90));
    assertThat(scope.apply(plan, signals).read(0)).isEqualTo(scope.apply(op, signals).read(0));
  }

  @Test
  void anUploadedArrayStaysTheCallers() {
    Array own = VALUES.rows(0, 70);
    scope.upload(own).close();
    spoilSpareMemory(own.shape());

    assertThat(own).isEqualTo(VALUES);
  }

  @Test
  void aTensorThatIsClosedTwiceServesOneResult() {
    Tensor twice = copyOf(VALUES);
    twice.close();
    twice.close();
    Tensor first = copyOf(VALUES);
    spoilSpareMemory(VALUES.shape());

    assertThat(first.read(0)).isEqualTo(VALUES);
  }

  @Test
  void repeatedWorkAllocatesLittle() {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    Array large = Inputs.noise(1, 500, 500);
    copyOf(large).close();

    long before = threads.getCurrentThreadAllocatedBytes();
    for (int call = 0; call < 50; call++) {
      copyOf(large).close();
    }

    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(10 * large.bytes());
  }

  /** Writes NaN over a spare array of this size if there is one, and leaves it spare. */
  private void spoilSpareMemory(Shape shape) {
    Array spoilt = Array.zeros(shape);
    Arrays.fill(spoilt.data(), Float.NaN);
    copyOf(spoilt).close();
  }

  private Tensor copyOf(Array array) {
    return scope.apply(new Scalar(Binary.MULTIPLY, 1), scope.upload(array));
  }

  private static Array apply(Scope scope, Op op, List<Array> inputs) {
    return scope.apply(op, inputs.stream().map(scope::upload).toArray(Tensor[]::new)).read(0);
  }

  private static Object way(String name, BiFunction<Scope, Tensor, Supplier<Array>> way) {
    return named(name, way);
  }

  private static Supplier<Array> constant(Array array) {
    return () -> array;
  }
}
