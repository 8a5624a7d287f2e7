package dev.ventral.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.ventral.image.ImageSource;
import dev.ventral.layer.LayerType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

/** Models stored in format 1 must open, and predict the same, for good. Never regenerate them. */
class FormatOneTest {
  private static final Path FIXTURES = Path.of("src/test/resources/format-1");

  @ParameterizedTest(name = "{0}, {1}, {2}")
  @CsvFileSource(resources = "/format-1/predictions.csv", numLinesToSkip = 1)
  void aStoredModelGivesItsStoredScores(String model, String picture, String label, double score)
      throws IOException {
    try (Predictor predictor = Model.load(FIXTURES.resolve(model)).open()) {
      // Another processor rounds differently, and standardising magnifies that.
      assertThat(predictor.predict(ImageSource.of(FIXTURES.resolve(picture))).ranking())
          .filteredOn(entry -> entry.label().equals(label))
          .singleElement()
          .satisfies(entry -> assertThat(entry.value()).isCloseTo(score, within(0.02)));
    }
  }

  @Test
  void theFixturesHoldEveryLayerType() throws IOException {
    Set<String> stored = new TreeSet<>();
    try (var models = Files.newDirectoryStream(FIXTURES, "*.ventral")) {
      for (Path model : models) {
        Model.load(model).recipe().layers().forEach(step -> stored.add(step.type()));
      }
    }
    assertThat(stored)
        .containsAll(
            Recipe.layerTypes().stream()
                .filter(
                    type ->
                        type.getClass()
                            .getProtectionDomain()
                            .equals(Model.class.getProtectionDomain()))
                .map(LayerType::name)
                .toList())
        .contains("omp", "match");
  }
}
