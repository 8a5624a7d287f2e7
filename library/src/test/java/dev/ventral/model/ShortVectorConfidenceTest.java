package dev.ventral.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.dataset.Dataset;
import dev.ventral.image.ImageSource;
import dev.ventral.testing.Gratings;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShortVectorConfidenceTest {
  private static final int SIDE = 40;
  private static final Dataset TRAINING = pictures(0, 20);
  private static final Dataset TEST = pictures(20, 28);
  private static final Recipe PIXELS =
      Recipe.parse(
          """
          [layer.input]
          type = "input"
          size = 40
          color = "gray"

          [layer.features]
          type = "concat"
          """);

  /** Each of three classes is a bright band, in noise that gives each picture a part of its own. */
  private static Dataset pictures(int from, int to) {
    List<Dataset.Entry> entries = new ArrayList<>();
    for (int index = 3 * from; index < 3 * to; index++) {
      SplittableRandom random = new SplittableRandom(index);
      BufferedImage image = new BufferedImage(SIDE, SIDE, BufferedImage.TYPE_BYTE_GRAY);
      for (int pixel = 0; pixel < SIDE * SIDE; pixel++) {
        int band = pixel / SIDE / 10 == index % 3 ? 40 : 0;
        image.getRaster().setSample(pixel % SIDE, pixel / SIDE, 0, band + random.nextInt(200));
      }
      ImageSource source = ImageSource.of(index + ".png", Gratings.encode(image, "png"));
      entries.add(new Dataset.Entry(source, "class" + index % 3));
    }
    return Dataset.of(entries);
  }

  private static List<Double> confidences(Recipe recipe, Dataset training) {
    try (Predictor predictor = new Trainer().train(recipe, training).open()) {
      return predictor
          .predict(TEST.images().stream())
          .map(row -> row.confidence().orElseThrow())
          .toList();
    }
  }

  /** Fitted to the training pictures' own components, the confidence would be about 0.1. */
  @ParameterizedTest
  @ValueSource(ints = {40, 59})
  void newPicturesAreFamiliarThoughTheComponentsAlmostSpanTheTrainingPictures(int dimensions) {
    List<Double> confidences = confidences(PIXELS.withDimensions(dimensions), TRAINING);
    assertThat(confidences.stream().mapToDouble(value -> value).average().orElseThrow())
        .isGreaterThan(0.6);
  }

  @Test
  void aBlankFrameIsStillStrange() throws IOException {
    BufferedImage black = new BufferedImage(SIDE, SIDE, BufferedImage.TYPE_BYTE_GRAY);
    try (Predictor predictor = new Trainer().train(PIXELS.withDimensions(40), TRAINING).open()) {
      Prediction prediction =
          predictor.predict(ImageSource.of("black.png", Gratings.encode(black, "png")));
      assertThat(prediction.confidence().orElseThrow()).isLessThan(0.5);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"linear", "rbf", "mkl"})
  void aClassOfOnePictureMayBeMissingFromAFold(String classifier) {
    ImageSource only = pictures(30, 31).images().get(0);
    Dataset training = TrainerTest.inserted(TRAINING, 0, new Dataset.Entry(only, "single"));
    assertThat(confidences(PIXELS.withClassifier(classifier).withDimensions(24), training))
        .hasSize(24)
        .allSatisfy(value -> assertThat(value).isBetween(0.0, 1.0));
  }

  @ParameterizedTest
  @ValueSource(strings = {"linear", "rbf", "mkl"})
  void onePictureAClassIsEnough(String classifier) {
    assertThat(confidences(PIXELS.withClassifier(classifier).withDimensions(2), pictures(0, 1)))
        .hasSize(24)
        .allSatisfy(value -> assertThat(value).isBetween(0.0, 0.8));
  }
}
