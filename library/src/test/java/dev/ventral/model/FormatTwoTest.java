package dev.ventral.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.ventral.dataset.Dataset;
import dev.ventral.image.ImageSource;
import dev.ventral.testing.Gratings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

/** Models stored in format 2 must open, and predict the same, for good. Never regenerate them. */
class FormatTwoTest {
  private static final Path FIXTURES = Path.of("src/test/resources/format-2");
  private static final Path PICTURES = Path.of("src/test/resources/format-1");

  @ParameterizedTest(name = "{0}, {1}, {2}")
  @CsvFileSource(resources = "/format-2/predictions.csv", numLinesToSkip = 1)
  void aStoredModelGivesItsStoredScoresAndConfidence(
      String model, String picture, String label, double score, double confidence)
      throws IOException {
    try (Predictor predictor = Model.load(FIXTURES.resolve(model)).open()) {
      // Another processor rounds differently, and standardising magnifies that.
      assertThat(predictor.predict(ImageSource.of(PICTURES.resolve(picture))).ranking())
          .filteredOn(entry -> entry.label().equals(label))
          .singleElement()
          .satisfies(
              entry -> {
                assertThat(entry.value()).isCloseTo(score, within(0.02));
                assertThat(entry.confidence().orElseThrow()).isCloseTo(confidence, within(0.02));
              });
    }
  }

  @Test
  void aStoredModelStillKnowsItsTrainingImages() throws IOException {
    try (Predictor predictor = Model.load(FIXTURES.resolve("linear.ventral")).open()) {
      // Saved again in another format, this has the pixels but not the bytes that trained it.
      Dataset seen =
          Dataset.of(
              List.of(
                  new Dataset.Entry(
                      ImageSource.of("again", Gratings.encode(Gratings.draw(1, 0), "bmp")),
                      "class1")));
      assertThatThrownBy(() -> predictor.evaluate(seen)).hasMessageContaining("trained this model");
    }
  }
}
