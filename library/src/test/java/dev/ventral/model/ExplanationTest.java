package dev.ventral.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.ventral.dataset.Dataset;
import dev.ventral.engine.Array;
import dev.ventral.image.ImageSource;
import dev.ventral.testing.Gratings;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every layer's abilities, seen through the evidence that reaches the pixels. */
class ExplanationTest {
  private static final Dataset TRAINING = Gratings.dataset(0, 4);
  private static final ImageSource IMAGE = Gratings.dataset(7, 8).images().get(1);
  private static final Recipe HMAX =
      Recipe.preset("hmax").set("input.size=56", "s1.scales=4", "c2.count=12", "c2.windows=2,3");

  static Stream<Recipe> recipes() {
    return Stream.of(
        Gratings.TINY.set("classifier.bias=1"),
        Gratings.TINY.withDimensions(6),
        Gratings.TINY.set("a2-cells.offsets=3", "a2.floor=0.5"),
        Gratings.TINY.set("input.invariance=any-angle"),
        HMAX,
        HMAX.set("c2.positions=hessian-affine"));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("recipes")
  void theEvidenceIsTheScoreLessWhatNeutralFeaturesWouldGive(Recipe recipe) throws IOException {
    Model model = new Trainer().train(recipe, TRAINING);
    try (Predictor predictor = model.open()) {
      Explanation explanation = predictor.explain(IMAGE);
      assertThat(explanation.prediction()).isEqualTo(predictor.predict(IMAGE));
      int label = model.labels().indexOf(explanation.prediction().label());
      double expected = model.arrays("classifier").get("offsets").data()[label];
      Array neutral =
          recipe.featureLayer().equals("pca")
              ? model.arrays("pca").get("offsets")
              : model.arrays("classifier").get("means");
      if (neutral != null) {
        float[] centres = neutral.data();
        float[] weights = model.arrays("classifier").get("weights").row(label);
        expected +=
            IntStream.range(0, centres.length).mapToDouble(i -> centres[i] * weights[i]).sum();
      }
      assertThat(explanation.offset()).isCloseTo(expected, within(1e-3));
      assertThat(explanation.evidence().sparse().entries()).isPositive();
    }
  }

  @Test
  void aPrototypesEvidenceLiesWhereItMatched() throws IOException {
    BufferedImage picture = new BufferedImage(112, 112, BufferedImage.TYPE_INT_RGB);
    picture.getRaster().setRect(80, 0, Gratings.draw(1, 0).getData(new java.awt.Rectangle(32, 32)));
    try (Predictor predictor = new Trainer().train(HMAX.set("input.size=none"), TRAINING).open()) {
      Array evidence =
          predictor.explain(ImageSource.of("corner", picture)).evidence().reshape(112, 112);
      assertThat(evidence.get(16, 96)).isNotZero();
      assertThat(evidence.rows(72, 112).data()).containsOnly(0);
    }
  }

  @Test
  void aLayerThatCannotPassEvidenceBackIsNamed() {
    try (Predictor predictor =
        new Trainer().train(Gratings.TINY.withClassifier("rbf"), TRAINING).open()) {
      assertThatThrownBy(() -> predictor.explain(IMAGE))
          .hasMessageContaining("layer classifier of type rbf");
    }
  }
}
