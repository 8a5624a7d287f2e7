package dev.ventral.dataset;

import static dev.ventral.internal.io.Programs.names;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ventral.internal.io.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutputFolderTest {
  private static final String RECEIPT = ".ventral-test.sha256";

  @TempDir Path folder;

  /** Adds a file, says so, and holds the output until it is killed. */
  static final class Holder {
    private Holder() {}

    public static void main(String[] arguments) throws IOException {
      try (OutputFolder output = open(Path.of(arguments[0]))) {
        output.add("unfinished", text("x"));
        System.out.println("holding");
        System.in.readAllBytes();
      }
    }
  }

  @Test
  void anotherProcessKeepsWritersOutUntilItDiesAndLeavesNothing() throws Exception {
    write("older");
    Process holder = new ProcessBuilder(Programs.java("32m", Holder.class, folder)).start();
    try {
      assertThat(holder.inputReader(UTF_8).readLine()).isEqualTo("holding");
      assertThatThrownBy(() -> write("refused")).hasMessageContaining("another run is writing");
    } finally {
      holder.toHandle().destroyForcibly();
      holder.waitFor();
    }
    assertThat(folder.resolve("index")).hasContent("older");

    write("newer");

    assertThat(names(folder)).containsExactly(RECEIPT, "index", "newer");
  }

  @Test
  void racingWritersLeaveOneWholeOutput() throws Exception {
    List<Callable<Boolean>> writers =
        IntStream.range(0, 24)
            .<Callable<Boolean>>mapToObj(run -> () -> tryWrite("run" + run))
            .toList();
    ExecutorService threads = Executors.newFixedThreadPool(4);
    int succeeded = 0;
    try {
      for (Future<Boolean> result : threads.invokeAll(writers)) {
        succeeded += result.get() ? 1 : 0;
      }
    } finally {
      threads.shutdown();
    }

    assertThat(succeeded).isPositive();
    assertThat(names(folder))
        .containsExactly(RECEIPT, "index", Files.readString(folder.resolve("index")));
  }

  @Test
  void whatIsChangedDuringTheWorkIsKept() throws IOException {
    write("older");
    try (OutputFolder output = open(folder)) {
      Files.writeString(folder.resolve("older"), "annotated");
      output.commit(text("none"));
    }
    assertThat(folder.resolve("older")).hasContent("annotated");

    try (OutputFolder output = open(folder)) {
      Files.writeString(folder.resolve("index"), "corrected");
      assertThatThrownBy(() -> output.commit(text("x"))).hasMessageContaining("changed since");
    }
    assertThat(folder.resolve("index")).hasContent("corrected");
  }

  @Test
  void theFilesOfTheUserAndOfOtherKindsOfOutputAreRefused() throws IOException {
    Files.writeString(folder.resolve("mine"), "my own");
    write("older");

    assertThatThrownBy(() -> write("mine")).hasMessageContaining("mine would be overwritten");
    assertThatThrownBy(() -> OutputFolder.check(folder.resolve("index"), "other"))
        .hasMessageContaining("index would be overwritten");

    assertThat(names(folder)).containsExactly(RECEIPT, "index", "mine", "older");
  }

  @Test
  void aRecordCannotReachOutsideItsFolder() throws IOException {
    Path outside = Files.writeString(folder.resolve("outside"), "x");
    Path inside = Files.createDirectory(folder.resolve("inside"));
    String digest = DigestUtils.sha256Hex("x");
    Files.write(inside.resolve(RECEIPT), List.of(digest + "  ../outside", digest + "  " + outside));

    try (OutputFolder output = open(inside)) {
      output.commit(text("none"));
    }

    assertThat(outside).exists();
  }

  private boolean tryWrite(String name) throws IOException {
    try {
      write(name);
      return true;
    } catch (IllegalArgumentException e) {
      assertThat(e).hasMessageContaining("another run is writing");
      return false;
    }
  }

  /** Writes one file, and an index that names it. */
  private void write(String name) throws IOException {
    try (OutputFolder output = open(folder)) {
      output.add(name, text(name));
      output.commit(text(name));
    }
  }

  private static OutputFolder open(Path folder) throws IOException {
    return OutputFolder.open(folder.resolve("index"), "test");
  }

  private static OutputFolder.Content text(String text) {
    return out -> out.write(text.getBytes(UTF_8));
  }
}
