package dev.ventral.internal.cpu;

import dev.ventral.engine.Engine;
import dev.ventral.engine.Op;
import dev.ventral.engine.conformance.EngineConformance;
import dev.ventral.engine.op.DenseSift;
import dev.ventral.engine.op.FilterBank;
import dev.ventral.engine.op.Nearest;
import dev.ventral.engine.op.Pool;
import dev.ventral.internal.cpu.core.Arithmetics;
import dev.ventral.internal.cpu.window.Route;

/** The kernels of HMAX as they run without the Vector API. */
class PlainHmaxConformanceTest extends EngineConformance {
  @Override
  protected Engine open() {
    return new CpuEngine(2, Arithmetics.plain(), Route::suiting);
  }

  @Override
  protected boolean covers(Op op) {
    return op instanceof FilterBank
        || op instanceof Pool
        || op instanceof Nearest
        || op instanceof DenseSift;
  }

  @Override
  protected boolean coversContract() {
    return false;
  }
}
