package dev.ventral.internal.cuda;

import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineOptions;
import dev.ventral.engine.Op;
import dev.ventral.engine.conformance.EngineConformance;
import dev.ventral.engine.op.CodeStatistics;
import dev.ventral.engine.op.Correlate;
import dev.ventral.engine.op.MatMul;
import dev.ventral.engine.op.Omp;
import dev.ventral.internal.cuda.Emulator.Card;
import dev.ventral.internal.cuda.Emulator.Setting;
import dev.ventral.internal.cuda.op.Routes;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Holds every route and every GEMM to the reference engine.
 *
 * <p>On the emulator each kernel runs forwards with a guard after every buffer, as the newest card,
 * and backwards with a guard before, as the oldest. Guards need unpooled memory, so one more run
 * tests the pool and the streams.
 */
@ExtendWith(Emulator.class)
class CudaConformanceTest {
  private static final Routes SPARSE_IN_REGISTERS =
      new Routes(Routes.Pursuit.IN_REGISTERS, 1, false);
  private static final Routes DENSE_GENERAL = new Routes(Routes.Pursuit.GENERAL, -1, false);

  private static Engine guarded(boolean backwards, Gemm gemm, Routes routes) {
    if (backwards) {
      Setting.REVERSE_ORDER.set(1);
      Setting.GUARD_BEFORE.set(1);
    }
    poseAs(backwards ? Card.GTX_1080 : Card.H100);
    return gemm.open(EngineOptions.defaults(), routes, false);
  }

  private static void poseAs(Card card) {
    if (!Emulator.REPLACED) {
      card.pose();
    }
  }

  @Nested
  class Forwards extends EngineConformance {
    @Override
    protected Engine open() {
      return guarded(false, Gemm.OWN, Routes.BEST);
    }
  }

  @Nested
  class Backwards extends EngineConformance {
    @Override
    protected Engine open() {
      return guarded(true, Gemm.OWN, Routes.BEST);
    }
  }

  @Nested
  class PooledInSmallChunksWithCublas13 extends EngineConformance {
    @Override
    protected Engine open() {
      poseAs(Card.H100);
      Routes cramped = new Routes(Routes.BEST.pursuit(), Routes.BEST.sparseDensity(), true);
      return Gemm.CUBLAS_13.open(EngineOptions.defaults(), cramped, true);
    }
  }

  @Nested
  class Cublas12 extends EngineConformance {
    @Override
    protected Engine open() {
      poseAs(Card.GTX_1080);
      return Gemm.CUBLAS_12.open(EngineOptions.defaults());
    }

    @Override
    protected boolean covers(Op op) {
      return op instanceof MatMul || op instanceof Correlate;
    }
  }

  /** The operations that have several routes, sent down the given ones. */
  abstract static class Forced extends EngineConformance {
    private final boolean backwards;
    private final Routes routes;

    Forced(boolean backwards, Routes routes) {
      this.backwards = backwards;
      // One of each pair also goes in small chunks.
      this.routes = new Routes(routes.pursuit(), routes.sparseDensity(), backwards);
    }

    @Override
    protected Engine open() {
      // cuBLAS 13 does not run on the oldest card.
      Gemm cublas = backwards ? Gemm.CUBLAS_12 : Gemm.CUBLAS_13;
      return guarded(backwards, Emulator.REPLACED ? Gemm.OWN : cublas, routes);
    }

    @Override
    protected boolean covers(Op op) {
      return op instanceof Omp || op instanceof Correlate || op instanceof CodeStatistics;
    }

    @Override
    protected boolean coversContract() {
      return false;
    }
  }

  @Nested
  class SparseInRegistersForwards extends Forced {
    SparseInRegistersForwards() {
      super(false, SPARSE_IN_REGISTERS);
    }
  }

  @Nested
  class SparseInRegistersBackwards extends Forced {
    SparseInRegistersBackwards() {
      super(true, SPARSE_IN_REGISTERS);
    }
  }

  @Nested
  class DenseGeneralForwards extends Forced {
    DenseGeneralForwards() {
      super(false, DENSE_GENERAL);
    }
  }

  @Nested
  class DenseGeneralBackwards extends Forced {
    DenseGeneralBackwards() {
      super(true, DENSE_GENERAL);
    }
  }
}
