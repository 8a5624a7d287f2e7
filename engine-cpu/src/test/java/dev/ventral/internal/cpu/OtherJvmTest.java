package dev.ventral.internal.cpu;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineOptions;
import dev.ventral.engine.Engines;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.MatMul;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;

/** What the engine runs on, in JVMs started with other options. */
class OtherJvmTest {
  private static final String VECTORS = "--add-modules=jdk.incubator.vector";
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
    assertThat(run(List.of(), "conformance"))
        .containsOnlyOnce(WARNING)
        .contains("--add-modules jdk.incubator.vector", "OpenBLAS and plain loops", "gives 25.0");
  }

  @Test
  void withoutNativesPlainLoopsRun() throws Exception {
    assertThat(run(List.of("-Dorg.bytedeco.javacpp.platform=none")))
        .containsOnlyOnce(WARNING + " plain loops")
        .contains("gives 25.0");
  }

  @Test
  void withoutC2VectorsAreNotUsed() throws Exception {
    assertThat(run(List.of(VECTORS, "-XX:TieredStopAtLevel=1")))
        .contains("the C2 compiler is off", "gives 25.0")
        .doesNotContain("-bit vectors");
  }

  @Test
  void withVectorsOpenBlasIsNeverLoaded() throws Exception {
    assertThat(run(List.of(VECTORS, "-verbose:class")))
        .contains("VectorTile", "-bit vectors", "gives 25.0")
        .doesNotContain("org.bytedeco", WARNING);
  }

  private static String run(List<String> options, String... arguments) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(options);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Probe.class.getName()));
    command.addAll(List.of(arguments));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }
}
