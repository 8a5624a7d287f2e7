package dev.ventral.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.dataset.Dataset;
import dev.ventral.image.ImageSource;
import dev.ventral.testing.Gratings;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShortVectorConfidenceTest {
  private static final Dataset TRAINING = Gratings.dataset(0, 12);
  private static final Dataset TEST = Gratings.dataset(12, 20);
  private static final Model FEATURES = new Trainer().learn(Gratings.TINY, TRAINING);

  private static List<Double> confidences(Recipe recipe, Dataset training) {
    try (Predictor predictor = new Trainer().keeping(FEATURES).train(recipe, training).open()) {
      return predictor
          .predict(TEST.images().stream())
          .map(row -> row.confidence().orElseThrow())
          .toList();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {24, 35})
  void newPicturesAreFamiliarThoughTheComponentsAlmostSpanTheTrainingPictures(int dimensions) {
    List<Double> confidences = confidences(Gratings.TINY.withDimensions(dimensions), TRAINING);
    assertThat(confidences.stream().mapToDouble(value -> value).average().orElseThrow())
        .isGreaterThan(0.8);
  }

  @ParameterizedTest
  @ValueSource(strings = {"linear", "rbf", "mkl"})
  void aClassOfOnePictureMayBeMissingFromAFold(String classifier) {
    ImageSource only = ImageSource.of("only.png", Gratings.encode(Gratings.draw(0, 30), "png"));
    Dataset training = TrainerTest.inserted(TRAINING, 0, new Dataset.Entry(only, "single"));
    assertThat(confidences(Gratings.TINY.withClassifier(classifier).withDimensions(24), training))
        .hasSize(24)
        .allSatisfy(value -> assertThat(value).isBetween(0.0, 1.0));
  }

  @ParameterizedTest
  @ValueSource(strings = {"linear", "rbf", "mkl"})
  void onePictureAClassIsEnough(String classifier) {
    assertThat(
            confidences(
                Gratings.TINY.withClassifier(classifier).withDimensions(2), Gratings.dataset(0, 1)))
        .hasSize(24)
        .allSatisfy(value -> assertThat(value).isBetween(0.0, 0.8));
  }
}
