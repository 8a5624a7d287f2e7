package dev.ventral.engine;

import dev.ventral.internal.service.Services;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Finds the engines on the class path, and chooses among them. */
public final class Engines {
  /** The name that stands for the best engine that can start. */
  public static final String AUTO = "auto";

  private Engines() {}

  /**
   * Returns every provider, best first.
   *
   * @throws EngineException if there is none
   */
  public static List<EngineProvider> providers() {
    Map<String, EngineProvider> byName = new LinkedHashMap<>();
    Services.load(EngineProvider.class)
        .forEach(provider -> byName.putIfAbsent(provider.name(), provider));
    if (byName.isEmpty()) {
      throw new EngineException(
          "no engine was found; add ventral-engine-cpu to the class path and, in a shaded jar,"
              + " keep and merge the files under META-INF/services");
    }
    return byName.values().stream()
        .sorted(Comparator.comparingInt(EngineProvider::priority).reversed())
        .toList();
  }

  /**
   * Returns the provider with this name or, for {@link #AUTO}, the best that can start.
   *
   * @throws IllegalArgumentException if no engine has the name
   * @throws EngineException if the engine cannot start; no other takes its place
   */
  public static EngineProvider select(String name) {
    List<EngineProvider> providers = providers();
    List<String> reasons = new ArrayList<>();
    for (EngineProvider provider : providers) {
      if (name.equals(AUTO) || name.equals(provider.name())) {
        Availability availability = provider.probe();
        if (availability.available()) {
          return provider;
        }
        reasons.add("engine %s cannot start: %s".formatted(provider.name(), availability.reason()));
      }
    }
    if (reasons.isEmpty()) {
      throw new IllegalArgumentException(
          "there is no engine '%s'; choose auto, %s"
              .formatted(
                  name,
                  providers.stream().map(EngineProvider::name).collect(Collectors.joining(", "))));
    }
    throw new EngineException(String.join("; ", reasons));
  }

  /** Opens the engine that {@link #select} gives for a name. */
  public static Engine open(String name, EngineOptions options) {
    return select(name).open(options);
  }
}
