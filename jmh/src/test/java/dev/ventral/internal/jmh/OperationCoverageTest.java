package dev.ventral.internal.jmh;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineOptions;
import dev.ventral.engine.Engines;
import dev.ventral.engine.Op;
import dev.ventral.engine.conformance.OperationTypes;
import dev.ventral.internal.jmh.work.Operation;
import dev.ventral.internal.jmh.work.Size;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A new operation fails here until it has all that an operation needs. */
class OperationCoverageTest {
  @Test
  void everyOperationHasAConformanceCase() {
    assertCoversEveryOperation(OperationTypes.examples().stream());
  }

  @Test
  void everyOperationHasABenchmark() {
    assertCoversEveryOperation(
        Stream.of(Operation.values()).map(operation -> operation.workload(Size.SMOKE).op()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"reference", "cpu"})
  void everyOperationIsSupportedAndNoOther(String name) {
    try (Engine engine = Engines.open(name, EngineOptions.defaults())) {
      assertCoversEveryOperation(OperationTypes.examples().stream().filter(engine::supports));
      assertThat(engine.supports(shapes -> shapes)).isFalse();
    }
  }

  private static void assertCoversEveryOperation(Stream<Op> ops) {
    assertThat(ops.<Class<?>>map(Op::getClass).distinct())
        .containsExactlyInAnyOrderElementsOf(OperationTypes.all());
  }
}
