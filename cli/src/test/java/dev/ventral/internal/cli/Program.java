package dev.ventral.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs another program, by default the packaged command line, in a folder. */
final class Program {
  private static final int PATIENCE_MINUTES = 5;
  private static Path installation;

  private final ProcessBuilder builder;

  /** A program that is still running. */
  record Started(Process process, Path out, Path err) {
    Run await() throws IOException, InterruptedException {
      try {
        assertThat(process.waitFor(PATIENCE_MINUTES, TimeUnit.MINUTES)).as("it finished").isTrue();
        return new Run(process.exitValue(), Files.readString(out), Files.readString(err));
      } finally {
        process.destroyForcibly();
        Files.delete(out);
        Files.delete(err);
      }
    }
  }

  Program(Path folder, Object... command) {
    builder = new ProcessBuilder(Run.words(command)).directory(folder.toFile());
    builder
        .environment()
        .keySet()
        .removeAll(Set.of("JAVA_OPTS", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
    with("JAVA_HOME", System.getProperty("java.home"));
  }

  /** Prepares to run the packaged command line. */
  static Program ventral(Path folder, Object... args) throws IOException, InterruptedException {
    return new Program(folder, Stream.concat(Stream.of(script()), Stream.of(args)).toArray());
  }

  /** Returns {@code bin/ventral}, from the archive unpacked once under a path with spaces. */
  static synchronized Path script() throws IOException, InterruptedException {
    if (installation == null) {
      Path archive = Path.of(System.getProperty("ventral.archive"));
      // Test classes run in several JVMs at once, so each has a copy of its own.
      Path folder = Files.createTempDirectory(archive.getParent(), "unpacked for tests ");
      new Program(folder, "tar", "xzf", archive, "--strip-components=1").run().succeeded();
      installation = folder;
    }
    return installation.resolve("bin/ventral");
  }

  static Optional<Path> onPath(String name) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .map(folder -> Path.of(folder, name))
        .filter(Files::isExecutable)
        .findFirst();
  }

  /**
   * Skips a test whose tool is missing, or fails it where {@code .ci/run} has installed the tools.
   */
  static void require(boolean present, String tool) {
    assertThat(present || System.getenv("VENTRAL_REQUIRE_TOOLS") == null)
        .as(tool + " is available")
        .isTrue();
    org.junit.jupiter.api.Assumptions.assumeTrue(present, tool + " is not available");
  }

  Program with(String variable, Object value) {
    builder.environment().put(variable, value.toString());
    return this;
  }

  Started start() throws IOException {
    Path out = Files.createTempFile("ventral-test-", ".out");
    Path err = Files.createTempFile("ventral-test-", ".err");
    Process process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    process.getOutputStream().close();
    return new Started(process, out, err);
  }

  Run run() throws IOException, InterruptedException {
    return start().await();
  }
}
