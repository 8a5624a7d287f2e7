package dev.ventral.internal.io;

import static dev.ventral.internal.io.Programs.names;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
class AtomicFileTest {
  @TempDir Path folder;

  /** Writes a megabyte, says so, and waits for its input to end before it commits. */
  static final class Writer {
    private Writer() {}

    public static void main(String[] arguments) {
      try {
        AtomicFile.write(
            Path.of(arguments[0]),
            out -> {
              out.write(new byte[1 << 20]);
              System.out.println("written");
              System.in.readAllBytes();
            });
      } catch (IOException e) {
        System.out.println(e.getMessage());
      }
    }
  }

  @Test
  void aKilledWriterLeavesTheOlderFileAndTheNextRunTidiesUp() throws Exception {
    Path target = Files.writeString(folder.resolve("out.npy"), "older");
    Process writer = new ProcessBuilder(Programs.java("32m", Writer.class, target)).start();
    try {
      assertThat(writer.inputReader(StandardCharsets.UTF_8).readLine()).isEqualTo("written");
      AtomicFile.checkWritable(target);
      assertThat(names(folder)).as("a live writer's file is left alone").hasSize(2);
    } finally {
      writer.toHandle().destroyForcibly();
      writer.waitFor();
    }
    assertThat(target).hasContent("older");
    assertThat(names(folder).get(0)).startsWith(".").endsWith(".part");

    AtomicFile.checkWritable(target);
    assertThat(names(folder)).containsExactly("out.npy");
  }

  @Test
  void aSweepTakesWhatNobodyHoldsWhateverItsProcessWas() throws IOException {
    Path target = folder.resolve("out");
    Path abandoned;
    try (PartialFile file = PartialFile.beside(target, AtomicFile.SUFFIX)) {
      abandoned = file.path();
    }
    // In a container, the next run has the process id of the one that was killed.
    Files.createFile(abandoned);
    Files.createFile(Files.createDirectory(Path.of(abandoned + ".files")).resolve("staged"));

    try (AtomicFile live = AtomicFile.create(target)) {
      AtomicFile.sweep(target);
      live.commit();
    }

    assertThat(names(folder)).containsExactly("out");
  }

  @Test
  void aDiskThatFillsLeavesTheOlderFileAndNamesTheTarget() throws Exception {
    Path target = Files.writeString(folder.resolve("out.npy"), "older");
    // A limit on file size fails a write midway, as a full disk does, and needs no privileges.
    List<String> command =
        new ArrayList<>(List.of("sh", "-c", "ulimit -f 100; exec \"$@\" </dev/null", "sh"));
    command.addAll(Programs.java("32m", Writer.class, target));

    assertThat(Programs.run(new ProcessBuilder(command))).contains("cannot write " + target + ": ");
    assertThat(target).hasContent("older");
    assertThat(names(folder)).containsExactly("out.npy");
  }

  @Test
  void keepsLinksAndPermissions() throws IOException {
    Path real = Files.writeString(folder.resolve("real"), "older");
    Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rw-------"));
    Path link = Files.createSymbolicLink(folder.resolve("link"), real);

    AtomicFile.write(link, out -> out.write('x'));

    assertThat(link).isSymbolicLink();
    assertThat(real).hasContent("x");
    assertThat(Files.getPosixFilePermissions(real)).hasSize(2);
  }

  @Test
  void createsFoldersAndTakesTheLongestName() throws IOException {
    Path target = folder.resolve("a/b/" + "x".repeat(255));
    AtomicFile.write(target, out -> out.write('x'));
    assertThat(target).hasContent("x");
  }

  @Test
  void refusesWhatCannotBeReplacedBeforeTheWork() throws Exception {
    Programs.run(new ProcessBuilder("mkfifo", folder.resolve("pipe").toString()));
    Path file = Files.createFile(folder.resolve("file"));

    assertThatThrownBy(() -> AtomicFile.checkWritable(folder)).hasMessageContaining("is a folder");
    assertThatThrownBy(() -> AtomicFile.checkWritable(folder.resolve("pipe")))
        .hasMessageContaining("pipe");
    assertThatThrownBy(() -> AtomicFile.checkWritable(file.resolve("x")))
        .hasMessageContaining(file + " is in the way");
  }
}
