package dev.ventral.internal.cpu;

import dev.ventral.engine.Engine;
import dev.ventral.engine.Op;
import dev.ventral.engine.conformance.EngineConformance;
import dev.ventral.engine.op.Correlate;
import dev.ventral.engine.op.Omp;
import dev.ventral.internal.cpu.core.Arithmetics;
import dev.ventral.internal.cpu.window.Route;
import org.junit.jupiter.api.Nested;

/** Each way to correlate, forced on every operation that it can run. */
class RouteConformanceTest {
  abstract static class Forced extends EngineConformance {
    private final Route route;

    Forced(Route route) {
      this.route = route;
    }

    @Override
    protected Engine open() {
      return new CpuEngine(
          2, Arithmetics.best(), (op, input) -> route.canRun(op) ? route : Route.DENSE);
    }

    @Override
    protected boolean covers(Op op) {
      return op instanceof Omp omp
          ? route.canRun(new Correlate(omp.atoms(), omp.window(), omp.conditioning()))
          : op instanceof Correlate correlate && route.canRun(correlate);
    }

    @Override
    protected boolean coversContract() {
      return false;
    }
  }

  @Nested
  class Dense extends Forced {
    Dense() {
      super(Route.DENSE);
    }
  }

  @Nested
  class Strassen extends Forced {
    Strassen() {
      super(Route.STRASSEN);
    }
  }

  @Nested
  class Sparse extends Forced {
    Sparse() {
      super(Route.SPARSE);
    }
  }

  @Nested
  class Fourier extends Forced {
    Fourier() {
      super(Route.FOURIER);
    }
  }

  @Nested
  class Winograd extends Forced {
    Winograd() {
      super(Route.WINOGRAD);
    }
  }
}
