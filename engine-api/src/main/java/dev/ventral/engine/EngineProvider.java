package dev.ventral.engine;

import java.util.ServiceLoader;

/** A kind of engine, found by {@link ServiceLoader}. */
public interface EngineProvider {
  /** Returns the name by which users ask for this engine. */
  String name();

  /** Ranks engines for {@code auto}: reference is 0, cpu 100 and cuda 200. */
  int priority();

  /** Says whether the engine can start on this machine. Never throws. */
  Availability probe();

  /**
   * Opens the engine on one device.
   *
   * @throws EngineException if it cannot start
   */
  Engine open(EngineOptions options);
}
