package dev.ventral.internal.jmh;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs other programs. */
final class Processes {
  private Processes() {}

  /** Returns the command that runs a class of this program in a new JVM. */
  static List<String> java(Class<?> main, String heap, String... arguments) {
    return java(System.getProperty("java.class.path"), main, heap, arguments);
  }

  /** Returns the command that runs a class in a new JVM, which has the launcher's collector. */
  static List<String> java(String classPath, Class<?> main, String heap, String... arguments) {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    List<String> command =
        new ArrayList<>(
            List.of(
                java,
                "-Xmx" + heap,
                "-XX:+UseParallelGC",
                "--add-modules=jdk.incubator.vector",
                "-Djava.awt.headless=true"));
    inheritedOptions().forEach(command::add);
    command.addAll(List.of("-cp", classPath, main.getName()));
    command.addAll(List.of(arguments));
    return command;
  }

  /** Returns the options of this JVM that the launcher chooses to suit the machine. */
  private static Stream<String> inheritedOptions() {
    return ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(option -> option.startsWith("-XX:UseAVX") || option.endsWith("HugePages"));
  }

  /** Returns the jar or folder that a class comes from. */
  static Path locationOf(Class<?> type) {
    return Path.of(URI.create(type.getProtectionDomain().getCodeSource().getLocation().toString()));
  }

  /** Returns the lines that a program prints on both its streams, or throws them if it fails. */
  static List<String> run(List<String> command, Map<String, String> environment)
      throws IOException {
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().putAll(environment);
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException("%s failed:%n%s".formatted(command.get(0), output));
    }
    return output.lines().toList();
  }

  /** Returns the rest of the first line that starts with a prefix. */
  static Optional<String> after(String prefix, List<String> lines) {
    return lines.stream()
        .filter(line -> line.startsWith(prefix))
        .map(line -> line.substring(prefix.length()).strip())
        .findFirst();
  }
}
