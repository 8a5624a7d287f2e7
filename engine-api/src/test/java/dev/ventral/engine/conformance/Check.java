package dev.ventral.engine.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.engine.Engine;
import dev.ventral.engine.Op;
import java.util.List;
import java.util.function.Consumer;

/**
 * One named test of an engine.
 *
 * @param ops the operations that it runs
 */
record Check(String name, List<Op> ops, Consumer<Engine> body) {
  /** Runs the test, and fails it too if it leaves memory in use. */
  void runOn(Engine engine) {
    long before = engine.liveBytes();
    try {
      body.accept(engine);
    } catch (AssertionError | RuntimeException failure) {
      // Build tools report dynamic tests by number only.
      throw new AssertionError(name + ": " + failure.getMessage(), failure);
    }
    assertThat(engine.liveBytes()).as("live bytes after %s", name).isEqualTo(before);
  }
}
