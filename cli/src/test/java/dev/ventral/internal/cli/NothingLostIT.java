package dev.ventral.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs that are killed, or whose disk fills. */
class NothingLostIT {
  @TempDir Path here;

  @Test
  void aKilledRunLeavesTheOlderModelAndResumesToTheSameBits() throws Exception {
    Path photos = Samples.photos(here, 20);
    Path model = Samples.model(here, photos);
    byte[] older = Files.readAllBytes(model);
    Path cache = Files.createDirectory(here.resolve("cache"));
    List<Object> train =
        List.of(
            "train",
            photos,
            "--config",
            Samples.recipe(here),
            "--set",
            "codes.iterations=200",
            "--threads",
            1);

    Program.Started victim =
        Program.ventral(here, with(train, "--cache", cache, "-o", model)).start();
    // The first layer's entry, and a checkpoint of the second.
    awaitFiles(victim, cache, 2);
    victim.process().destroyForcibly();
    assertThat(victim.await().status()).isEqualTo(128 + 9);
    assertThat(model).hasBinaryContent(older);

    Program.ventral(here, with(train, "--cache", cache, "-o", model)).run().succeeded();
    Path unbroken = here.resolve("unbroken.ventral");
    Program.ventral(here, with(train, "-o", unbroken)).run().succeeded();
    assertThat(model).hasSameBinaryContentAs(unbroken);
  }

  @Test
  void twoProcessesShareOneCache() throws Exception {
    List<Object> train =
        List.of("train", Samples.photos(here, 20), "--config", Samples.recipe(here));
    Program.Started first =
        Program.ventral(here, with(train, "--cache", "cache", "-o", "first.ventral")).start();
    Program.ventral(here, with(train, "--cache", "cache", "-o", "second.ventral"))
        .run()
        .succeeded();
    first.await().succeeded();

    Program.ventral(here, with(train, "-o", "alone.ventral")).run().succeeded();
    assertThat(here.resolve("first.ventral"))
        .hasSameBinaryContentAs(here.resolve("second.ventral"))
        .hasSameBinaryContentAs(here.resolve("alone.ventral"));
  }

  @Test
  void aTerminatedRunRemovesItsPartialFiles() throws Exception {
    Path photos = Samples.photos(here, 150);
    Path out = Files.createDirectory(here.resolve("out"));
    Program.Started victim =
        Program.ventral(
                here,
                "extract",
                photos,
                "--preset",
                "hmax",
                "--layer",
                "c1",
                "-o",
                out.resolve("x.npy"))
            .start();
    // The partial matrix, and the lock on its list.
    awaitFiles(victim, out, 2);
    victim.process().destroy();
    victim.await().failed(128 + 15, "stopped");
    assertThat(out).isEmptyDirectory();
  }

  @Test
  void aFullDiskIsNamedAndLeavesTheOlderFilesWhole() throws Exception {
    Program.require(
        Program.onPath("unshare").isPresent()
            && new Program(here, "unshare", "-rm", "true").run().status() == 0,
        "a private mount namespace");
    Samples.model(here, Samples.photos(here, 10));
    Files.createDirectory(here.resolve("disk"));
    String script =
        """
        mount -t tmpfs -o size=16k none disk && cd disk || exit
        for file in m.ventral x.npy other; do echo older >$file; done
        "$0" train ../photos --config ../recipe.toml -o m.ventral; echo $?
        "$0" extract ../photos --model ../model.ventral -o x.npy; echo $?
        "$0" inspect ../model.ventral --report .; echo $?
        "$0" predict ../photos --model ../model.ventral >/dev/full; echo $?
        ls -A && cat ./*
        """;
    Run run = new Program(here, "unshare", "-rm", "sh", "-c", script, Program.script()).run();
    assertThat(run.lines())
        .containsExactly(
            "1", "1", "1", "1", "m.ventral", "other", "x.npy", "older", "older", "older");
    assertThat(run.err().lines().filter(line -> line.startsWith("ventral: ")))
        .hasSize(4)
        .allMatch(line -> line.matches("ventral: cannot write .*: No space left on device"));
  }

  private static Object[] with(List<Object> command, Object... more) {
    return Stream.concat(command.stream(), Stream.of(more)).toArray();
  }

  private static void awaitFiles(Program.Started run, Path folder, int count) throws Exception {
    while (countFiles(folder.toFile()) < count) {
      assertThat(run.process().waitFor(10, TimeUnit.MILLISECONDS))
          .as("it ended too soon")
          .isFalse();
    }
  }

  /** Unlike a walk, this does not fail when a file is renamed under it. */
  private static long countFiles(java.io.File file) {
    java.io.File[] inside = file.listFiles();
    return inside == null ? 1 : Stream.of(inside).mapToLong(NothingLostIT::countFiles).sum();
  }
}
