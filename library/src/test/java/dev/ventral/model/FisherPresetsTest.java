package dev.ventral.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.ventral.dataset.Dataset;
import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.image.ImageSource;
import dev.ventral.internal.layer.Scenes;
import dev.ventral.layer.Figure;
import dev.ventral.testing.Gratings;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The presets {@code balanced} and {@code texture}, scaled down. */
class FisherPresetsTest {
  private static final ImageSource IMAGE = Gratings.dataset(7, 8).images().get(1);

  @Test
  void balancedIsTheDefaultAndTellsAnglesApart() {
    assertThat(Recipe.presets().get(0)).isEqualTo("balanced");
    try (Predictor predictor = train(small("balanced")).open(Scenes.JOB)) {
      assertThat(predictor.evaluate(Gratings.dataset(4, 10)).accuracy()).isEqualTo(100);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"balanced", "texture"})
  void theEvidenceOfAllPixelsIsTheScoreLessTheClassifiersOffset(String preset) throws IOException {
    Model model = train(small(preset).set("classifier.bias=1"));
    try (Predictor predictor = model.open(Scenes.JOB)) {
      Explanation explanation = predictor.explain(IMAGE);
      Prediction prediction = predictor.predict(IMAGE);
      int label = model.labels().indexOf(prediction.label());
      double offset = model.arrays("classifier").get("offsets").data()[label];
      assertThat(Scenes.values(explanation.evidence().data()).sum())
          .isCloseTo(prediction.score() - offset, within(1e-3));
      assertThat(Math.abs(prediction.score() - offset)).isGreaterThan(0.01);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"balanced", "texture"})
  void theMixtureIsDrawnAsGradientsWithItsSpread(String preset) {
    List<Figure> figures = train(small(preset)).figures("fisher");
    Figure.Gallery centres = (Figure.Gallery) figures.get(0);
    assertThat(centres.style()).isEqualTo(Figure.Style.GRADIENTS);
    assertThat(centres.groups().stream().flatMap(group -> group.pictures().stream())).hasSize(6);
    assertThat(((Figure.Curve) figures.get(1)).values())
        .hasSize(3)
        .allSatisfy(share -> assertThat(share).isBetween(0.05, 0.9));
  }

  @Test
  void textureGivesTheSameFeaturesHoweverAPictureIsMirroredOrTurned() throws IOException {
    BufferedImage picture = Gratings.draw(1, 9);
    try (Predictor predictor = train(small("texture")).open(Scenes.JOB)) {
      float[] upright = predictor.features(ImageSource.of("upright", picture));
      for (BufferedImage changed :
          List.of(mirrored(picture), transposed(picture), mirrored(transposed(picture)))) {
        assertThat(predictor.features(ImageSource.of("changed", changed)))
            .containsExactly(upright, within(1e-3f));
      }
      float[] other = predictor.features(ImageSource.of("other", Gratings.draw(1, 10)));
      assertThat(IntStream.range(0, other.length))
          .anyMatch(i -> Math.abs(other[i] - upright[i]) > 0.02);
    }
  }

  @Test
  void textureTellsStainsOfOneBrightnessApart() {
    Model model = new Trainer(Scenes.JOB).train(small("texture"), stained(0, 6));
    try (Predictor predictor = model.open(Scenes.JOB)) {
      assertThat(predictor.evaluate(stained(6, 16)).accuracy()).isEqualTo(100);
    }
  }

  @Test
  void textureFindsTheEvidenceOfAPatternWhereverItLies() throws IOException {
    Dataset training =
        Dataset.of(
            IntStream.range(0, 12)
                .mapToObj(
                    i ->
                        new Dataset.Entry(
                            Scenes.source(noise(i, i % 2 == 0 ? 8 : -1)),
                            i % 2 == 0 ? "striped" : "plain"))
                .toList());
    Model model = new Trainer(Scenes.JOB).train(small("texture").set("input.size=none"), training);
    try (Predictor predictor = model.open(Scenes.JOB)) {
      Explanation explanation = predictor.explain(Scenes.source(noise(99, 56)));
      assertThat(explanation.prediction().label()).isEqualTo("striped");
      Array evidence = explanation.evidence().reshape(96, 96);
      assertThat(Scenes.values(evidence.rows(48, 96).data()).sum())
          .isGreaterThan(Scenes.values(evidence.rows(0, 48).data()).sum() + 0.1);
    }
  }

  /** Returns like stripes, which are reddish and bluish in turn. */
  private static Dataset stained(int from, int to) {
    List<Dataset.Entry> entries = new ArrayList<>();
    for (int index = from; index < to; index++) {
      float[] gray = Scenes.stripes(48, 48, 1, index).data();
      float[] tint = index % 2 == 0 ? new float[] {1, 0.7f, 0.5f} : new float[] {0.7f, 0.76f, 1};
      Array pixels = Array.zeros(Shape.of(48, 48, 3));
      for (int at = 0; at < pixels.data().length; at++) {
        pixels.data()[at] = tint[at % 3] * gray[at / 3];
      }
      entries.add(new Dataset.Entry(Scenes.source(pixels), "stain" + index % 2));
    }
    return Dataset.of(entries);
  }

  /** Returns 96 × 96 pixels of noise, with 32 rows of stripes from a row unless that is −1. */
  private static Array noise(long seed, int stripesFrom) {
    Array pixels = Scenes.stripes(96, 96, 1, seed);
    SplittableRandom random = new SplittableRandom(seed);
    for (int at = 0; at < 96 * 96; at++) {
      if (stripesFrom < 0 || at / 96 < stripesFrom || at / 96 >= stripesFrom + 32) {
        pixels.data()[at] = (float) random.nextDouble(0.4, 0.65);
      }
    }
    return pixels;
  }

  private static Recipe small(String preset) {
    Recipe recipe =
        Recipe.preset(preset)
            .set("input.size=56", "input.minimum=52")
            .set("colour-codes.atoms=16", "colour-codes.samples=600", "colour-codes.iterations=2");
    for (Recipe.Step step : recipe.layers()) {
      if (step.type().equals("fisher")) {
        for (String size : List.of("components=6", "dimensions=8", "samples=600", "iterations=3")) {
          recipe = recipe.set(step.name() + "." + size);
        }
      }
    }
    return recipe;
  }

  private static Model train(Recipe recipe) {
    return new Trainer(Scenes.JOB).train(recipe, Gratings.dataset(0, 4));
  }

  private static BufferedImage mirrored(BufferedImage picture) {
    int width = picture.getWidth();
    BufferedImage mirrored = new BufferedImage(width, picture.getHeight(), picture.getType());
    for (int y = 0; y < picture.getHeight(); y++) {
      for (int x = 0; x < width; x++) {
        mirrored.setRGB(width - 1 - x, y, picture.getRGB(x, y));
      }
    }
    return mirrored;
  }

  private static BufferedImage transposed(BufferedImage picture) {
    BufferedImage turned =
        new BufferedImage(picture.getHeight(), picture.getWidth(), picture.getType());
    for (int y = 0; y < picture.getHeight(); y++) {
      for (int x = 0; x < picture.getWidth(); x++) {
        turned.setRGB(y, x, picture.getRGB(x, y));
      }
    }
    return turned;
  }
}
