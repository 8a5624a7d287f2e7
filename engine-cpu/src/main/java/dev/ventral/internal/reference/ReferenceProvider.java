package dev.ventral.internal.reference;

import dev.ventral.engine.Availability;
import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineOptions;
import dev.ventral.engine.EngineProvider;
import java.util.List;

/** Provides the engine {@code reference}. */
public final class ReferenceProvider implements EngineProvider {
  @Override
  public String name() {
    return ReferenceEngine.NAME;
  }

  @Override
  public int priority() {
    return 0;
  }

  @Override
  public Availability probe() {
    return new Availability(
        List.of("one processor core"),
        "plain loops in float64: slow, for checking the other engines");
  }

  @Override
  public Engine open(EngineOptions options) {
    return new ReferenceEngine();
  }
}
