package com.example.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineOptions;
import dev.ventral.engine.Engines;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.conformance.EngineConformance;
import dev.ventral.engine.op.MatMul;
import org.junit.jupiter.api.Test;

class Float64EngineTest extends EngineConformance {
  @Override
  protected Engine open() {
    return Engines.open("float64", EngineOptions.defaults());
  }

  @Test
  void keepsWhatFloat32SumsLose() {
    try (Engine engine = open();
        Scope scope = engine.newScope()) {
      Tensor terms = scope.upload(Array.ofRows(new float[] {1e8f, 1, -1e8f}));
      Tensor ones = scope.upload(Array.ofRows(new float[] {1, 1, 1}));

      assertThat(scope.apply(MatMul.ROWS_BY_ROWS, terms, ones).read(0).data()).containsExactly(1);
    }
  }
}
