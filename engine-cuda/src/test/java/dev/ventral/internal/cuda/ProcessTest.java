package dev.ventral.internal.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.engine.Array;
import dev.ventral.engine.Availability;
import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineOptions;
import dev.ventral.engine.op.MatMul;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** What can be seen only from the start of a new JVM. */
@ExtendWith(Emulator.class)
class ProcessTest {
  @TempDir Path temporary;

  /** Prints what the probe says and, if the engine can start, a product made with cuBLAS 12. */
  static final class Start {
    private Start() {}

    public static void main(String[] args) {
      Availability availability = new CudaProvider().probe();
      System.out.println(availability.reason());
      if (availability.available()) {
        Array three = Array.ofRows(new float[] {3});
        try (Engine engine = Gemm.CUBLAS_12.open(EngineOptions.defaults())) {
          System.out.println(
              "square " + Samples.run(engine, MatMul.PLAIN, three, three).get(0).get(0, 0));
        }
      }
    }
  }

  @Test
  void withNoDriverTheProbeSaysSoAndTouchesNothing() {
    String output = Emulator.output(java(Start.class));
    Assumptions.assumeFalse(output.contains("driver for CUDA"), "this machine has a driver");
    assertThat(output).hasLineCount(1).contains("no NVIDIA driver was found", "install driver 525");
    assertThat(temporary).isEmptyDirectory();
  }

  @Test
  void twoProcessesIgnoreNativesPlantedInTheTemporaryFolderAndLeaveNone() throws IOException {
    List<Path> planted = new ArrayList<>();
    for (String library : List.of("JCudaDriver", "JCublas2")) {
      planted.add(
          Files.writeString(temporary.resolve("lib" + library + "-12.6.0-linux-x86_64.so"), "cut"));
    }
    ProcessBuilder command = emulated(java(Start.class));
    List<CompletableFuture<String>> runs =
        Stream.generate(
                () ->
                    CompletableFuture.supplyAsync(
                        () -> Emulator.output(command), task -> new Thread(task).start()))
            .limit(2)
            .toList();
    for (CompletableFuture<String> run : runs) {
      assertThat(run.join()).contains("square 9.0", "this is not a GPU run");
    }
    try (Stream<Path> left = Files.list(temporary)) {
      assertThat(left).containsExactlyInAnyOrderElementsOf(planted);
    }
  }

  @Test
  void aBrokenDriverIsAReasonAndJcudaNeverTriesTheTemporaryFolder(@TempDir Path libraries)
      throws IOException {
    Files.writeString(
        libraries.resolve("libcuda.so.1"),
        "not a library, but long enough to have a header ".repeat(9));
    ProcessBuilder command = java(Start.class);
    command.environment().put("LD_LIBRARY_PATH", libraries.toString());
    assertThat(Emulator.output(command)).contains("does not load", "libcuda.so.1", "nvidia-smi");
    assertThat(temporary).isEmptyDirectory();
  }

  @Test
  void tenThousandExtractionsLeaveDeviceAndResidentMemoryLevel() {
    // A heap of fixed size, touched at the start, leaves native memory as the only thing to grow.
    ProcessBuilder command =
        emulated(java(Endurance.class, "-Xms48m", "-Xmx48m", "-XX:+AlwaysPreTouch"));
    assertThat(Emulator.output(command)).contains("10000 extractions");
  }

  private ProcessBuilder java(Class<?> main, String... options) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of(options));
    command.addAll(
        List.of(
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "--enable-native-access=ALL-UNNAMED",
            "-Djava.io.tmpdir=" + temporary,
            "-cp",
            System.getProperty("java.class.path"),
            main.getName()));
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().keySet().removeAll(List.of("LD_LIBRARY_PATH", "JAVA_TOOL_OPTIONS"));
    return builder;
  }

  private static ProcessBuilder emulated(ProcessBuilder command) {
    command.environment().put("LD_LIBRARY_PATH", Emulator.folder().toString());
    return command;
  }
}
