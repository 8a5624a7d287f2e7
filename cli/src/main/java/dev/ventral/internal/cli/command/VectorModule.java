package dev.ventral.internal.cli.command;

import java.lang.module.ModuleFinder;
import java.util.List;

/**
 * Loads the Vector API into the running JVM.
 *
 * <p>{@code --add-modules} would print a warning on every run, and would stop a Java runtime that
 * lacks the module from starting at all. The launcher exports {@code jdk.internal.module} instead.
 */
final class VectorModule {
  private static final String NAME = "jdk.incubator.vector";

  private VectorModule() {}

  /** Returns the options that give a new JVM the module from its start, if this Java has it. */
  static List<String> options() {
    return ModuleFinder.ofSystem().find(NAME).isPresent()
        ? List.of("--add-modules=" + NAME)
        : List.of();
  }

  /** Loads the module if it can. If not, the engine {@code cpu} says what it uses instead. */
  static void load() {
    try {
      Class.forName("jdk.internal.module.Modules")
          .getMethod("loadModule", String.class)
          .invoke(null, NAME);
    } catch (ReflectiveOperationException e) {
      System.getLogger("dev.ventral.cli").log(System.Logger.Level.DEBUG, "cannot load " + NAME, e);
    }
  }
}
