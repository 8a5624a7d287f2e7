package com.example.engine;

import dev.ventral.engine.Availability;
import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineOptions;
import dev.ventral.engine.EngineProvider;
import dev.ventral.engine.Engines;
import java.util.List;

/**
 * Offers {@link Float64Engine}, through {@code
 * META-INF/services/dev.ventral.engine.EngineProvider}.
 */
public final class Float64Provider implements EngineProvider {
  static final String NAME = "float64";

  @Override
  public String name() {
    return NAME;
  }

  /** Ranks below {@code cpu}, so it runs only when it is asked for by name. */
  @Override
  public int priority() {
    return 50;
  }

  @Override
  public Availability probe() {
    return new Availability(List.of("this processor"), "sums matrix products in float64");
  }

  @Override
  public Engine open(EngineOptions options) {
    return new Float64Engine(Engines.open("cpu", options));
  }
}
