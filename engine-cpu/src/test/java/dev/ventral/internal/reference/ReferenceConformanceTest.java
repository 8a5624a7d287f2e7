package dev.ventral.internal.reference;

import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineOptions;
import dev.ventral.engine.Engines;
import dev.ventral.engine.conformance.EngineConformance;

/** On {@code reference}, the suite checks the contract, the laws and OMP's least squares. */
class ReferenceConformanceTest extends EngineConformance {
  @Override
  protected Engine open() {
    return Engines.open("reference", EngineOptions.defaults());
  }
}
