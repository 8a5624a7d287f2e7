package dev.ventral.engine.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineException;
import dev.ventral.engine.Op;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Holds an engine to {@code reference} and to the contract of the tensor API.
 *
 * <p>Put this jar, JUnit 5, AssertJ and {@code ventral-engine-cpu} on the test class path, and say
 * how the engine is opened:
 *
 * <pre>{@code
 * class MyEngineTest extends EngineConformance {
 *   protected Engine open() {
 *     return Engines.open("mine", EngineOptions.defaults());
 *   }
 * }
 * }</pre>
 *
 * <p>Checks of operations that the engine does not {@link Engine#supports support} are reported as
 * skipped.
 *
 * <p>An engine with several routes for an operation gets one more subclass for each, which forces
 * the route in {@link #open} and narrows the run with {@link #covers} and {@link #coversContract}.
 */
public abstract class EngineConformance {
  private @Nullable Engine engine;

  /**
   * Opens a new engine at exact precision. The suite closes it.
   *
   * @throws EngineException if it cannot start, which reports the suite as skipped
   */
  protected abstract Engine open();

  /** Returns whether the checks that use this operation run; by default all do. */
  protected boolean covers(Op op) {
    return true;
  }

  /** Returns whether the life cycle of engines, scopes, plans and tensors is checked too. */
  protected boolean coversContract() {
    return true;
  }

  /** Compares each operation with {@code reference}, and composes and stresses them. */
  @TestFactory
  public final Stream<DynamicTest> operations() {
    Engine shared = openOrSkip();
    engine = shared;
    List<Check> checks =
        Stream.of(Catalogue.CHECKS, Properties.checks(), Pipelines.CHECKS)
            .flatMap(List::stream)
            .filter(check -> check.ops().stream().anyMatch(this::covers))
            .toList();
    assertThat(checks).as("the checks that covers() accepts").isNotEmpty();
    return checks.stream()
        .map(check -> DynamicTest.dynamicTest(check.name(), () -> runIfSupported(check, shared)));
  }

  /** Checks ownership, closing and misuse, each on an engine of its own. */
  @TestFactory
  public final Stream<DynamicTest> contract() {
    return Contract.checks(this::openOrSkip).stream()
        .filter(check -> coversContract())
        .map(check -> DynamicTest.dynamicTest(check.name(), () -> runAlone(check)));
  }

  /** Closes the engine that the checks of operations shared. */
  @AfterEach
  public final void closeEngine() {
    if (engine != null) {
      engine.close();
      engine = null;
    }
  }

  private static void runIfSupported(Check check, Engine engine) {
    Assumptions.assumeTrue(
        check.ops().stream().allMatch(engine::supports),
        () -> "the engine does not support an operation of: " + check.name());
    check.runOn(engine);
  }

  private void runAlone(Check check) {
    try (Engine own = openOrSkip()) {
      check.body().accept(own);
    }
  }

  private Engine openOrSkip() {
    try {
      return open();
    } catch (EngineException cannotStart) {
      return Assumptions.abort(cannotStart.getMessage());
    }
  }
}
