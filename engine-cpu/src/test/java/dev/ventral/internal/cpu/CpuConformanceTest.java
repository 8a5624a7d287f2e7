package dev.ventral.internal.cpu;

import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineOptions;
import dev.ventral.engine.Engines;
import dev.ventral.engine.conformance.EngineConformance;

/** The engine as users get it. */
class CpuConformanceTest extends EngineConformance {
  @Override
  protected Engine open() {
    return Engines.open("cpu", EngineOptions.defaults().withThreads(2));
  }
}
