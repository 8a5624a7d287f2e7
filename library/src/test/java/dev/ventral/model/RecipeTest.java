package dev.ventral.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ventral.layer.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class RecipeTest {
  private static final String INPUT = "[layer.input]\ntype = \"input\"\n";

  static List<String> presets() {
    return Recipe.presets();
  }

  @ParameterizedTest
  @MethodSource("presets")
  void aPresetIsDescribedAndSurvivesARoundTrip(String name) {
    assertThat(Recipe.presetToml(name)).startsWith("# ");
    assertThat(Recipe.parse(Recipe.preset(name).toToml())).isEqualTo(Recipe.preset(name));
  }

  @Test
  void singlePathsAreThoseOfMhmp() {
    Map<String, Settings> whole =
        Recipe.preset("mhmp").layers().stream()
            .collect(Collectors.toMap(Recipe.Step::name, Recipe.Step::settings));
    Stream.of("a1", "a2", "b1", "b2", "b3")
        .flatMap(path -> Recipe.preset("hmp-" + path).layers().stream().skip(1))
        .forEach(
            step -> assertThat(step.settings()).as(step.name()).isEqualTo(whole.get(step.name())));
  }

  @Test
  void layersMayComeInAnyOrderAndDefaultToTheOneAbove() {
    Recipe recipe =
        Recipe.parse(
            "[layer.codes]\ntype = 'omp'\ninputs = 'input'\n[layer.top]\ntype = 'pyramid'\n"
                + INPUT);
    assertThat(recipe.layers())
        .extracting(Recipe.Step::name)
        .containsExactly("input", "codes", "top");
    assertThat(recipe.featureLayer()).isEqualTo("top");
  }

  @Test
  void settingsAreReadAsPeopleTypeThem() {
    Recipe expected =
        Recipe.preset("hmp-fast")
            .set("input.size=none", "a2.grids=1,3", "a2-codes.samples=10000", "input.color=rgb");
    assertThat(
            Recipe.preset("hmp-fast")
                .set(
                    "input.size = None",
                    "a2.grids=[1, 3]",
                    "a2-codes.samples=1e4",
                    "input.color=\"RGB\""))
        .isEqualTo(expected);
    assertThat(expected.toToml()).contains("size = \"none\"", "grids = [1,3]", "samples = 10000");
  }

  @Test
  void aFileSavedOnWindowsReadsTheSame(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("r.toml"), "\ufeff" + Recipe.presetToml("mhmp").replace("\n", "\r\n"));
    assertThat(Recipe.read(file)).isEqualTo(Recipe.preset("mhmp"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "a2-codes.atomz=3 | a2-codes has no setting 'atomz'; it has window",
        "codes.atoms=3 | there is no layer 'codes'; there are input",
        "a2-codes.atoms=3 | sparsity 10 does not fit 3 atoms",
        "a2-codes.atoms=many | a2-codes.atoms must be a whole number from 1 to 16384, not 'many'",
        "a2-codes.atoms=20.5 | not '20.5'",
        "classifier.c=NaN | classifier.c must be a number",
        "a2.grids=1,,2 | a2.grids must be a list",
        "size=3 | write LAYER.key=value"
      })
  void aBadSettingIsRefusedWithItsRemedy(String assignment, String message) {
    assertThatThrownBy(() -> Recipe.preset("hmp-fast").set(assignment))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "[layer.x];type = 'nope' | unknown type 'nope'",
        "[layer.x];atoms = 3 | needs a table [layer.x] with a type",
        "[layer.x];type = 'omp';inputs = ['y'] | takes 'y', which is not a layer",
        "[layer.x];type = 'omp';inputs = ['x'] | in a circle",
        "[layer.x];type = 'omp';inputs = ['input', 'input'] | takes one input",
        "[layer.x];type = 'linear';[layer.y];type = 'gray' | must come last",
        "[layer.'../x'];type = 'gray' | cannot name a layer",
        "[layers.x];type = 'gray' | only [layer.NAME] tables",
        "size = | not TOML in UTF-8 at line 3"
      })
  void aBadGraphIsRefusedWithItsCause(String lines, String message) {
    assertThatThrownBy(() -> Recipe.parse(INPUT + lines.replace(';', '\n')))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(message);
  }

  @Test
  void aClassifierIsReplacedOnlyByAnotherType() {
    Recipe hmax = Recipe.preset("hmax");
    assertThat(hmax.withClassifier("linear")).isEqualTo(hmax);
    assertThat(hmax.withClassifier("rbf").layers())
        .last()
        .extracting(Recipe.Step::type, Recipe.Step::inputs)
        .containsExactly("rbf", List.of("c2"));
    assertThatThrownBy(() -> hmax.withClassifier("gray")).hasMessageContaining("not a classifier");
  }

  @Test
  void shortFeaturesGetABiasWhicheverComesFirst() {
    Recipe bare = Recipe.parse("[layer.input]\ntype = 'input'");
    assertThat(
            List.of(
                bare.withDimensions(4).classifying(),
                bare.classifying().withDimensions(4),
                bare.withClassifier("rbf").withDimensions(4).withClassifier("linear")))
        .allSatisfy(recipe -> assertThat(recipe.toToml()).contains("bias = 1.0"));
    assertThat(bare.classifying().toToml()).contains("bias = 0.0");
  }

  @Test
  void aRecipeIncludesPresetsAndChangesThem() {
    assertThat(Recipe.parse("include = 'hmp-fast'\n[layer.a2-codes]\natoms = 64"))
        .isEqualTo(Recipe.preset("hmp-fast").set("a2-codes.atoms=64"));
    assertThat(Recipe.parse("include = ['hmax']\n[layer.classifier]\ntype = 'rbf'"))
        .isEqualTo(Recipe.preset("hmax").withClassifier("rbf"));
    assertThat(Recipe.preset("hmp-b3").layers())
        .extracting(Recipe.Step::name)
        .containsExactly(
            "input",
            "a2-patches",
            "a2-cells",
            "a2-codes",
            "b3-cells",
            "b3-codes",
            "b3",
            "classifier");
    assertThatThrownBy(() -> Recipe.parse("include = ['nothing']"))
        .hasMessageContaining("no preset 'nothing'");
  }

  @Test
  void aPresetThatIncludesOthersIsPrintedWhole() {
    assertThat(Recipe.presetToml("best"))
        .startsWith("# ")
        .doesNotContain("include")
        .contains("[layer.b3-codes]");
  }

  @Test
  void classifiersAreFoundAmongTheLayerTypes() {
    assertThat(Recipe.classifiers()).containsExactly("linear", "mkl", "rbf");
  }
}
