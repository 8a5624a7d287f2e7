package dev.ventral.internal.host;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ventral.engine.Array;
import dev.ventral.engine.EngineException;
import dev.ventral.engine.Op;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.MatMul;
import dev.ventral.engine.op.Omp;
import org.junit.jupiter.api.Test;

class ShortageTest {
  @Test
  void anExhaustedHeapIsReportedWithTheSizeOfTheWork() {
    HostEngine exhausted =
        new HostEngine() {
          @Override
          protected HostKernel kernelFor(Op op) {
            if (op instanceof Omp) {
              throw new OutOfMemoryError();
            }
            return (inputs, outputs) -> {
              throw new OutOfMemoryError();
            };
          }

          @Override
          public String name() {
            return "exhausted";
          }

          @Override
          public String fingerprint() {
            return name();
          }
        };
    try (exhausted;
        Scope scope = exhausted.newScope()) {
      Array column = Array.zeros(Shape.of(16_384, 1));
      Tensor tensor = scope.upload(column);
      assertThatThrownBy(() -> scope.apply(MatMul.ROWS_BY_ROWS, tensor, tensor))
          .isInstanceOf(EngineException.OutOfMemory.class)
          .hasMessageContaining("MatMul needs at least 1025 MB");
      assertThatThrownBy(() -> exhausted.prepare(Omp.ofRows(column, 1)))
          .isInstanceOf(EngineException.OutOfMemory.class)
          .hasMessageContaining("Omp needs at least 1025 MB");
    }
  }
}
