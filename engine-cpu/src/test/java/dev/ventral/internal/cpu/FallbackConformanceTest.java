package dev.ventral.internal.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.engine.Engine;
import dev.ventral.engine.conformance.EngineConformance;
import dev.ventral.internal.cpu.core.Arithmetics;
import dev.ventral.internal.cpu.window.Route;
import org.junit.jupiter.api.Nested;

/** The arithmetic of a JVM that cannot use the Vector API. */
class FallbackConformanceTest {
  @Nested
  class OpenBlas extends EngineConformance {
    @Override
    protected Engine open() {
      Engine engine = new CpuEngine(2, Arithmetics.withoutVectors(), Route::suiting);
      assertThat(engine.fingerprint()).contains("OpenBLAS");
      return engine;
    }

    @Override
    protected boolean coversContract() {
      return false;
    }
  }

  @Nested
  class PlainLoops extends EngineConformance {
    @Override
    protected Engine open() {
      return new CpuEngine(2, Arithmetics.plain(), Route::suiting);
    }

    @Override
    protected boolean coversContract() {
      return false;
    }
  }
}
