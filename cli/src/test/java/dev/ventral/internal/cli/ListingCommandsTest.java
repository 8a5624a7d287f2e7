package dev.ventral.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.internal.cli.file.InputFiles;
import dev.ventral.model.Recipe;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The commands that describe engines, presets and experiments. */
class ListingCommandsTest {
  @TempDir Path here;

  @Test
  void enginesSaysWhichIsSelectedAndWhyAnotherCannotStart() {
    JsonNode result = Run.of("engines", "--engine", "reference", "--json").json();
    assertThat(result.get("selected").asString()).isEqualTo("reference");
    assertThat(engine(result, "cpu").get("available").asBoolean()).isTrue();
    assertThat(engine(result, "skewed").get("available").asBoolean()).isFalse();
    assertThat(engine(result, "skewed").get("reason").asString()).isEqualTo("no test wants it");
    Run.of("engines", "--engine", "skewed").failed(1, "skewed cannot start: no test wants it");
  }

  @Test
  void theCheckPassesASoundEngineAndCatchesAWrongOne() {
    SkewedProvider.ALLOWED.set(true);
    try {
      Run run = Run.of("engines", "--check").failed(1, "the check failed on skewed;");
      assertThat(run.out())
          .containsPattern("(?s)cpu: .*check passed.*skewed: .*check FAILED: its hmax features");
    } finally {
      SkewedProvider.ALLOWED.set(false);
    }
  }

  @Test
  void enginesSaysWhatEachFoundOnItsDevice() {
    SkewedProvider.ALLOWED.set(true);
    try {
      assertThat(Run.of("engines").succeeded().out())
          .contains("device 0: a test\n    matrix products by plain loops\n");
      assertThat(engine(Run.of("engines", "--json").json(), "skewed").at("/details/0").asString())
          .isEqualTo("matrix products by plain loops");
    } finally {
      SkewedProvider.ALLOWED.set(false);
    }
  }

  @Test
  void everyPresetIsListedAndPrintsAsAConfig() throws IOException {
    assertThat(Run.of("presets").lines())
        .hasSameSizeAs(Recipe.presets())
        .allMatch(line -> line.matches("\\S+ +[^#\\[]+"));
    for (String name : Recipe.presets()) {
      Path config =
          Files.writeString(here.resolve("preset.toml"), Run.of("presets", name).succeeded().out());
      assertThat(InputFiles.recipe(config)).isEqualTo(Recipe.preset(name));
    }
  }

  @Test
  void settingsAreExplainedWithValueRangeAndHelp() {
    assertThat(Run.of("presets", "hmp-fast", "--layers").succeeded().out())
        .contains(
            "a2-codes: type omp",
            "  atoms = 512  (a whole number from 1 to 16384)\n      atoms in the dictionary");
    assertThat(Run.of("presets", "--layers", "--json").json().get("layers"))
        .hasSameSizeAs(Recipe.layerTypes());
    assertThat(Run.of("reproduce").succeeded().out())
        .contains("echo: Reports its setting.", "value = 80.0");
  }

  @Test
  void reproducePrintsMeasuredBesidePublished() {
    Run run = Run.of("reproduce", "echo", here, "--set", "echo.value=81.26");
    assertThat(run.succeeded().out())
        .containsPattern("all +81.3 ± 0.5 +83.1 +82.5")
        .containsPattern("learned +0.1235 +0.118\n")
        .contains("Smaller than published.");
    assertThat(run.err()).isEqualTo("warning: two lines\n");
    JsonNode rows = Run.of("reproduce", "echo", here, "--json").json().get("rows");
    assertThat(rows.get(0).toString())
        .isEqualTo(
            "{\"name\":\"all\",\"measured\":80.0,\"deviation\":0.54,\"published\":82.5,\"overall\":83.1}");
    assertThat(rows.get(1).get("measured").isNull()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "demo",
        "engines",
        "presets",
        "scan",
        "train",
        "learn",
        "extract",
        "predict",
        "evaluate",
        "inspect",
        "omp",
        "ksvd",
        "reproduce",
        "download",
        "archive-classes"
      })
  void theManualNamesEveryFlagOfEveryCommand(String command) throws IOException {
    String help = Run.of(command, "--help").succeeded().out();
    assertThat(help)
        .startsWith("Usage: ventral " + command)
        .isEqualTo(Run.of("help", command).out());
    List<String> flags =
        java.util.regex.Pattern.compile("--[a-z-]+")
            .matcher(help)
            .results()
            .map(flag -> flag.group())
            .toList();
    assertThat(Files.readString(Path.of("../docs/commands.md")))
        .contains("ventral " + command)
        .contains(flags);
  }

  private static JsonNode engine(JsonNode result, String name) {
    return result
        .get("engines")
        .valueStream()
        .filter(engine -> engine.get("name").asString().equals(name))
        .findFirst()
        .orElseThrow();
  }
}
