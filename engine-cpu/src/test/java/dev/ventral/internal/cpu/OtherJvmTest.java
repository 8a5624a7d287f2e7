package dev.ventral.internal.cpu;

import static dev.ventral.internal.cpu.ChildJvm.VECTORS;
import static dev.ventral.internal.cpu.ChildJvm.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineOptions;
import dev.ventral.engine.Engines;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.MatMul;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;

/** What the engine runs on, in JVMs started with other options. */
class OtherJvmTest {
  private static final String WARNING = "engine cpu runs on";

  /** Opens the engine twice and multiplies; with an argument, runs the conformance suite too. */
  public static final class Probe {
    private Probe() {}

    public static void main(String[] arguments) throws Throwable {
      for (int time = 0; time < 2; time++) {
        try (Engine engine = Engines.open("cpu", EngineOptions.defaults());
            Scope scope = engine.newScope()) {
          Tensor row = scope.upload(Array.ofRows(new float[] {3, 4}));
          float square = scope.apply(MatMul.ROWS_BY_ROWS, row, row).read(0).get(0, 0);
          System.out.println(engine.fingerprint() + " gives " + square);
        }
      }
      if (arguments.length > 0) {
        for (DynamicTest test : new CpuConformanceTest().operations().toList()) {
          test.getExecutable().execute();
        }
      }
    }
  }

  @Test
  void withoutTheModuleOpenBlasConformsAndTheRemedyIsGivenOnce() throws Exception {
    assertThat(run(Probe.class, List.of(), "conformance"))
        .containsOnlyOnce(WARNING)
        .contains("--add-modules jdk.incubator.vector", "OpenBLAS and plain loops", "gives 25.0");
  }

  @Test
  void theOtherTileConforms() throws Exception {
    assertThat(run(Probe.class, ChildJvm.OTHER_WIDTH, "conformance"))
        .contains("-bit vectors", "gives 25.0");
  }

  @Test
  void withoutNativesPlainLoopsRun() throws Exception {
    assertThat(run(Probe.class, List.of("-Dorg.bytedeco.javacpp.platform=none")))
        .containsOnlyOnce(WARNING + " plain loops")
        .contains("gives 25.0");
  }

  @Test
  void withoutC2VectorsAreNotUsed() throws Exception {
    assertThat(run(Probe.class, List.of(VECTORS, "-XX:TieredStopAtLevel=1")))
        .contains("the C2 compiler is off", "gives 25.0")
        .doesNotContain("-bit vectors");
  }

  @Test
  void withVectorsOpenBlasIsNeverLoaded() throws Exception {
    assertThat(run(Probe.class, List.of(VECTORS, "-verbose:class")))
        .contains("VectorTile", "-bit vectors", "gives 25.0")
        .doesNotContain("org.bytedeco", WARNING);
  }
}
