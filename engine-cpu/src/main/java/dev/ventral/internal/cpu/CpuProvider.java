package dev.ventral.internal.cpu;

import dev.ventral.engine.Availability;
import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineOptions;
import dev.ventral.engine.EngineProvider;
import dev.ventral.internal.cpu.core.Arithmetics;
import dev.ventral.internal.cpu.window.Route;
import java.util.List;

/** Provides the engine {@code cpu}. */
public final class CpuProvider implements EngineProvider {
  @Override
  public String name() {
    return CpuEngine.NAME;
  }

  @Override
  public int priority() {
    return 100;
  }

  @Override
  public Availability probe() {
    String device =
        "%d %s processor(s)"
            .formatted(Runtime.getRuntime().availableProcessors(), System.getProperty("os.arch"));
    return new Availability(List.of(device), Arithmetics.describeBest());
  }

  @Override
  public Engine open(EngineOptions options) {
    return new CpuEngine(options.threads(), Arithmetics.best(), Route::suiting);
  }
}
