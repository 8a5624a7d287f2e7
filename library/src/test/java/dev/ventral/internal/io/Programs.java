package dev.ventral.internal.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Runs the other processes that tests of files need. */
public final class Programs {
  private Programs() {}

  /** Returns the command that runs a test's main class in a JVM of its own. */
  public static List<String> java(String heap, Class<?> main, Object... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xmx" + heap, "-XX:-UsePerfData", "-Djava.awt.headless=true"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    Arrays.stream(arguments).map(Object::toString).forEach(command::add);
    return command;
  }

  /** Runs a script that may use NumPy, SciPy and Pillow, and returns what it prints. */
  public static String python(Path folder, String script) throws IOException, InterruptedException {
    String python = System.getenv("VENTRAL_TEST_PYTHON");
    assumeTrue(
        python != null || System.getenv("VENTRAL_REQUIRE_TOOLS") != null,
        "VENTRAL_TEST_PYTHON is not set");
    assertThat(python).as("VENTRAL_TEST_PYTHON").isNotNull();
    return run(new ProcessBuilder(python, "-c", script).directory(folder.toFile()));
  }

  /** Returns the output of a process, which must succeed. */
  public static String run(ProcessBuilder builder) throws IOException, InterruptedException {
    Process process = builder.redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output.strip();
  }

  /** Returns the names in a folder, hidden ones included, sorted. */
  public static List<String> names(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.map(FileNames::name).sorted().toList();
    }
  }
}
