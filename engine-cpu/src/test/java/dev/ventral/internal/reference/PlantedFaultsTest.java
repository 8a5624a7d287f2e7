package dev.ventral.internal.reference;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineException;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Op;
import dev.ventral.engine.conformance.EngineConformance;
import dev.ventral.engine.op.MatMul;
import dev.ventral.engine.op.Normalize;
import dev.ventral.engine.op.Omp;
import dev.ventral.engine.op.Pool;
import dev.ventral.internal.host.HostEngine;
import dev.ventral.internal.host.HostKernel;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.opentest4j.TestAbortedException;

/** Shows that the conformance suite can fail: each engine here is {@code reference} with a flaw. */
class PlantedFaultsTest {
  @Test
  void catchesANaNAndASmallError() {
    assertCaught(Normalize.class, altering(value -> Float.NaN), "is NaN");
    assertCaught(MatMul.class, altering(value -> value * 1.001f), "MatMul");
  }

  @Test
  void catchesMaximaThatCountPadding() {
    assertCaught(Pool.class, altering(value -> Math.max(value, 0)), "is 0.0");
  }

  @Test
  void catchesCodesThatAreNotLeastSquares() {
    assertCaught(Omp.class, altering(value -> value * 1.01f), "least-squares");
  }

  @Test
  void catchesOmpThatStopsEarly() {
    Function<Op, HostKernel> shortOfOne =
        op -> {
          Omp omp = (Omp) op;
          int sparsity = Math.max(1, omp.sparsity() - 1);
          return new Pursuit(
              new Omp(
                  omp.atoms(),
                  omp.window(),
                  omp.conditioning(),
                  sparsity,
                  omp.tolerance(),
                  omp.floor()));
        };
    assertCaught(Omp.class, shortOfOne, "stops early");
  }

  @Test
  void catchesOmpThatIgnoresTheErrorBound() {
    assertCaught(Omp.class, op -> new Pursuit(((Omp) op).withMaxError(0)), "max error");
  }

  @Test
  void anEngineThatCannotStartIsSkipped() {
    EngineConformance suite =
        new EngineConformance() {
          @Override
          protected Engine open() {
            throw new EngineException("no driver");
          }
        };
    assertThatThrownBy(suite::operations)
        .isInstanceOf(TestAbortedException.class)
        .hasMessage("no driver");
  }

  private static Function<Op, HostKernel> altering(UnaryOperator<Float> flaw) {
    return op ->
        (inputs, shapes) -> {
          List<Array> outputs =
              new ReferenceEngine()
                  .kernelFor(op).run(inputs, shapes).stream().map(HostArray::dense).toList();
          float[] values = outputs.get(0).data();
          for (int i = 0; i < values.length; i++) {
            values[i] = flaw.apply(values[i]);
          }
          return outputs;
        };
  }

  private static void assertCaught(Class<?> type, Function<Op, HostKernel> flawed, String words) {
    EngineConformance suite =
        new EngineConformance() {
          @Override
          protected Engine open() {
            return new FlawedEngine(
                op -> type.isInstance(op) ? flawed.apply(op) : new ReferenceEngine().kernelFor(op));
          }

          @Override
          protected boolean covers(Op op) {
            return type.isInstance(op);
          }
        };
    assertThatThrownBy(
            () -> {
              for (DynamicTest test : suite.operations().toList()) {
                test.getExecutable().execute();
              }
            })
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining(words);
  }

  private static final class FlawedEngine extends HostEngine {
    private final Function<Op, HostKernel> kernels;

    FlawedEngine(Function<Op, HostKernel> kernels) {
      this.kernels = kernels;
    }

    @Override
    public String name() {
      return "flawed";
    }

    @Override
    public String fingerprint() {
      return name();
    }

    @Override
    protected HostKernel kernelFor(Op op) {
      return kernels.apply(op);
    }
  }
}
