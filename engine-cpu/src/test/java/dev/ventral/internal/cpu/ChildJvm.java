package dev.ventral.internal.cpu;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.internal.cpu.core.Simd;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs a class of the tests in a JVM with other options. */
public final class ChildJvm {
  public static final String VECTORS = "--add-modules=jdk.incubator.vector";

  /** A machine has 16 vector registers or 32. These options run the loops for the other number. */
  public static final List<String> OTHER_WIDTH =
      Simd.WIDE
          ? List.of(VECTORS, "-XX:MaxVectorSize=32", "-Dos.arch=amd64")
          : List.of(VECTORS, "-Dos.arch=aarch64");

  private ChildJvm() {}

  /** Returns all that it printed, once it has succeeded. */
  public static String run(Class<?> main, List<String> options, String... arguments)
      throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(options);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(List.of(arguments));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }
}
