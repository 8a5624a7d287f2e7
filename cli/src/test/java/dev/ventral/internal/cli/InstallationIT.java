package dev.ventral.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.ventral.model.Model;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The archive, unpacked and run as a user would. */
class InstallationIT {
  private static final Pattern PROGRESS = Pattern.compile("[\\w -]+: [\\d,]+ of [\\d,]+.*");

  @TempDir Path here;

  @Test
  void theDemoLearnsAndLeavesAModelAndAReport() throws Exception {
    Run demo = Program.ventral(here, "demo", "--json").run();
    // Chance is 17, and a perfect score would leave the report with nothing to show.
    assertThat(demo.json().get("accuracy").asDouble()).isBetween(80.0, 99.0);
    assertThat(complaints(demo)).singleElement().asString().startsWith("Drew 300 pictures");
    assertThat(here.resolve("ventral-demo/index.html"))
        .content()
        .contains("Most likely to be mislabelled", "Layer fisher");
    assertThat(Model.load(here.resolve("ventral-demo/shapes.ventral")).labels()).hasSize(6);
  }

  @Test
  void runsThroughLinksInTheCLocaleWithAnyName() throws Exception {
    Samples.model(here, Samples.photos(here, 3));
    Files.createSymbolicLink(here.resolve("absolute link"), Program.script());
    Files.createSymbolicLink(
        Files.createDirectory(here.resolve("bin")).resolve("ventral"), Path.of("../absolute link"));
    // The shell makes the name, whatever this JVM's locale.
    Files.writeString(
        here.resolve("run.sh"),
        "cp photos/level/0.png '猫 é.png' && bin/ventral predict '猫 é.png' --model model.ventral; s=$?; rm '猫 é.png' 'absolute link'; exit $s");
    Run run = new Program(here, "sh", "run.sh").with("LC_ALL", "C").run();
    assertThat(run.lines().get(1)).startsWith("猫 é.png,level,");
    assertThat(complaints(run)).isEmpty();
  }

  @Test
  void usesTheVectorApiWithoutAWarning() throws Exception {
    Run run = Program.ventral(here, "engines", "--json").run();
    assertThat(run.err()).isEmpty();
    assertThat(engine(run, "cpu").get("reason").asString()).startsWith("Vector API");
  }

  @Test
  void withNoGpuAutoIsCpuAndAskingForCudaIsAnError() throws Exception {
    Run run = Program.ventral(here, "engines", "--json").with("CUDA_VISIBLE_DEVICES", "").run();
    assertThat(run.json().get("selected").asString()).isEqualTo("cpu");
    String reason = engine(run, "cuda").get("reason").asString();
    Program.ventral(here, "demo", "--engine", "cuda")
        .with("CUDA_VISIBLE_DEVICES", "")
        .run()
        .failed(1, "cuda cannot start: " + reason);
    assertThat(here).isEmptyDirectory();
  }

  @Test
  void everyOtherJavaHereRunsItQuietly() throws Exception {
    Path home = Path.of(System.getProperty("java.home")).toRealPath();
    List<Path> others;
    try (Stream<Path> siblings = Files.list(home.getParent())) {
      others =
          siblings
              .filter(
                  other ->
                      !other.equals(home)
                          && !Files.isSymbolicLink(other)
                          && Files.exists(other.resolve("legal/jdk.incubator.vector")))
              .toList();
    }
    assumeFalse(others.isEmpty(), "no other Java is installed beside this one");
    Samples.photos(here, 3);
    for (Path other : others) {
      // Principal components need the native LAPACK.
      Run run =
          Program.ventral(
                  here,
                  "train",
                  "photos",
                  "--config",
                  Samples.recipe(here),
                  "--dimensions",
                  3,
                  "-o",
                  "m.ventral")
              .with("JAVA_HOME", other)
              .run();
      assertThat(complaints(run)).as(other.toString()).isEmpty();
    }
  }

  @Test
  void aRuntimeWithoutTheIncubatorModuleIsSlowerAndSaysSoOnce() throws Exception {
    Path jlink = Path.of(System.getProperty("java.home"), "bin", "jlink");
    Run linked =
        new Program(
                here,
                jlink,
                "-J-XX:TieredStopAtLevel=1",
                "--add-modules",
                "java.desktop,java.logging,java.management,jdk.unsupported",
                "--output",
                "jre")
            .run();
    Program.require(linked.status() == 0, "jlink");
    Samples.photos(here, 3);
    Run run =
        Program.ventral(
                here, "train", "photos", "--config", Samples.recipe(here), "-o", "m.ventral")
            .with("JAVA_HOME", here.resolve("jre"))
            .run();
    assertThat(complaints(run))
        .singleElement()
        .asString()
        .startsWith("warning: engine cpu")
        .contains("slower");
    Samples.unseenPhotos(here, 3);
    assertThat(
            Run.of("evaluate", here.resolve("photos"), "--model", here.resolve("m.ventral")).out())
        .contains("100.0%");
  }

  @ParameterizedTest
  @ValueSource(strings = {"JAVA_OPTS", "JAVA_TOOL_OPTIONS"})
  void theUsersHeapAndCollectorWin(String variable) throws Exception {
    Run run =
        Program.ventral(here, "--version")
            .with(variable, "-Xmx128m -XX:+UseSerialGC -XX:+PrintCommandLineFlags")
            .run();
    assertThat(run.succeeded().out() + run.err())
        .contains("MaxHeapSize=" + (128 << 20), "+UseSerialGC")
        .containsPattern("ventral \\d+\\.\\d+");
  }

  @Test
  void archivedClassesAreUsedAndAStaleArchiveIsHarmless() throws Exception {
    Path home = Program.script().getParent().getParent();
    new Program(here, "cp", "-R", home, "copy").run().succeeded();
    Path script = here.resolve("copy/bin/ventral");
    new Program(here, script, "archive-classes").run().succeeded();
    assertThat(
            new Program(here, script, "--version")
                .with("JAVA_OPTS", "-Xlog:class+load:stderr")
                .run()
                .err())
        .contains(Ventral.class.getName() + " source: shared objects file");

    assertThat(
            new Program(here, script, "engines")
                .with("JAVA_OPTS", "-Xlog:class+load:stderr")
                .run()
                .err())
        .contains("jdk.incubator.vector.FloatVector source: shared objects file");

    Path moved = Files.move(here.resolve("copy"), here.resolve("moved"));
    Run run = new Program(here, moved.resolve("bin/ventral"), "--version").run();
    assertThat(run.succeeded().err()).isEmpty();
  }

  @Test
  void aMissingJavaIsNamed() throws Exception {
    Program.ventral(here, "demo")
        .with("JAVA_HOME", here)
        .run()
        .failed(1, "found no Java in " + here);
  }

  @Test
  void bashCompletesCommandsAndPresets() throws Exception {
    Path home = Program.script().getParent().getParent();
    String script =
        """
        . "$1/completion/ventral.bash"
        complete() { COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); COMP_LINE="$*"; _complete_ventral; echo "${COMPREPLY[@]}"; }
        complete ventral pred
        complete ventral train --preset mh
        """;
    assertThat(new Program(here, "bash", "-c", script, "-", home).run().lines())
        .containsExactly("predict", "mhmp mhmp-dense");
    assertThat(home.resolve("bin/ventral.cmd")).content().contains(Main.class.getName(), "\r\n");
  }

  private static JsonNode engine(Run run, String name) {
    return run.json()
        .get("engines")
        .valueStream()
        .filter(engine -> engine.get("name").asString().equals(name))
        .findFirst()
        .orElseThrow();
  }

  private static List<String> complaints(Run run) {
    return run.succeeded().err().lines().filter(line -> !PROGRESS.matcher(line).matches()).toList();
  }
}
