package dev.ventral.internal.classify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.internal.fit.Scorer;
import dev.ventral.internal.layer.Scenes;
import dev.ventral.layer.Layer;
import dev.ventral.layer.Rows;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConfidenceTest {
  @ParameterizedTest
  @ValueSource(
      strings = {"least-squares", "squared-hinge", "standardised", "LINEAR_PAIRS", "RBF", "MKL"})
  void confidenceIsTheShareRight(String name) {
    Clusters training = new Clusters(100, 0.2, 1, Clusters.repeated(100, 4));
    assertCalibrated(Clusters.layer(name), training, new Clusters(100, 0.2, 2, 250, 250, 250, 250));
  }

  @Test
  void theStreamingRouteIsCalibratedToo() {
    Layer layer = new LinearLayer(new Loss(0.1, false), 0, false);
    assertCalibrated(
        layer, new Clusters(20, 0.3, 1, 6200, 6200), new Clusters(20, 0.3, 2, 500, 500));
  }

  @ParameterizedTest
  @ValueSource(strings = {"least-squares", "squared-hinge"})
  void copiesDoNotVouchForEachOther(String name) {
    Clusters twice = new Clusters(400, 0.12, 1, Clusters.repeated(160, 4));
    for (int row = 0; row < twice.labels.length; row += 2) {
      System.arraycopy(twice.rows.data(), row * 400, twice.rows.data(), (row + 1) * 400, 400);
    }
    assertCalibrated(Clusters.layer(name), twice, new Clusters(400, 0.12, 2, 250, 250, 250, 250));
  }

  @ParameterizedTest
  @ValueSource(strings = {"least-squares", "squared-hinge", "RBF_PAIRS", "MKL"})
  void strangeFeaturesGetLittleHoweverHighTheirScore(String name) {
    int length = 5000;
    Clusters training = new Clusters(length, 0.5, 1, 30, 30);
    float[] far = training.rows.row(0);
    float[] spiky = training.rows.row(0);
    SplittableRandom random = new SplittableRandom(3);
    for (int i = 0; i < length; i++) {
      far[i] += (float) (0.03 * random.nextGaussian());
      spiky[i] *= i % 2 == 0 ? 2 : 0;
    }
    float[] unseen = new Clusters(length, 0.5, 2, 1).rows.row(0);
    Layer layer = Clusters.layer(name);

    List<Array> confidences =
        Clusters.outputs(
                layer,
                training.teach(layer),
                Array.ofRows(training.rows.row(0), unseen, far, spiky, new float[length]))
            .get(1);

    assertThat(confidences.subList(0, 2)).allMatch(row -> row.data()[0] > 0.9);
    assertThat(confidences.subList(2, 5)).allMatch(row -> row.data()[0] + row.data()[1] < 0.1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"least-squares", "squared-hinge", "LINEAR_PAIRS", "RBF", "MKL"})
  void theSmallestAndBlankestSetsGiveFiniteDoubt(String name) {
    Layer layer = Clusters.layer(name);
    Clusters blank = new Clusters(6, 1, 1, 3, 1);
    Arrays.fill(blank.rows.data(), 0);
    for (Clusters training :
        List.of(new Clusters(6, 1, 1, 1, 1), new Clusters(6, 1, 1, 2, 1), blank)) {
      List<List<Array>> outputs = Clusters.outputs(layer, training.teach(layer), training.rows);
      assertThat(outputs.get(0)).allMatch(row -> Float.isFinite(row.data()[0] + row.data()[1]));
      assertThat(outputs.get(1)).allMatch(row -> row.data()[0] < 0.9 && row.data()[1] < 0.9);
    }
  }

  @Test
  void aModelWithoutTheArraysGivesTheSameScoresAndNoConfidence() {
    Clusters training = new Clusters(20, 1, 1, 5, 9);
    Layer layer = Clusters.layer("squared-hinge");
    Map<String, Array> learned = training.teach(layer);
    Map<String, Array> older =
        Map.of("weights", learned.get("weights"), "offsets", learned.get("offsets"));
    assertThat(Clusters.outputs(layer, older, training.rows))
        .containsExactly(Clusters.outputs(layer, learned, training.rows).get(0));
  }

  @Test
  void nothingKeptForConfidenceIsOneRow() {
    Clusters training = new Clusters(20, 1, 1, 1, 9);
    Array sketches = training.teach(Clusters.layer("least-squares")).get("class-sketches");
    assertThat(sketches.row(0)).containsOnly(0);
    assertThat(sketches.row(1)).doesNotContain(0);
  }

  @Test
  void closedFormScoresAreThoseOfTrainingWithoutARowAndItsCopies() {
    Clusters data = new Clusters(12, 1, 1, 4, 4, 4);
    // Rows 1 and 5 are copies of row 0, and one of them has another label.
    System.arraycopy(data.rows.data(), 0, data.rows.data(), 12, 12);
    System.arraycopy(data.rows.data(), 0, data.rows.data(), 5 * 12, 12);
    Examples examples = Examples.of(Rows.of(data.rows), data.labels, 3);
    float[][] gram;
    try (Engine engine = Scenes.JOB.openEngine()) {
      gram = GramMatrix.of(Rows.of(data.rows), engine, Scenes.JOB);
    }
    HeldOut heldOut = new LeastSquares(gram, examples, 0.05).leaveOneOut();

    for (List<Integer> left : List.of(List.of(0, 1, 5), List.of(7))) {
      int[] rest = IntStream.range(0, 12).filter(row -> !left.contains(row)).toArray();
      float[][] smaller = new float[rest.length][rest.length];
      for (int at = 0; at < rest.length * rest.length; at++) {
        smaller[at / rest.length][at % rest.length] =
            gram[rest[at / rest.length]][rest[at % rest.length]];
      }
      float[][] duals = new Loss(10, false).duals(smaller, examples.labelsOf(rest), 3, Scenes.JOB);
      for (int row : left) {
        float[] expected = new float[3];
        for (int at = 0; at < 3 * rest.length; at++) {
          expected[at % 3] += duals[at % 3][at / 3] * gram[row][rest[at / 3]];
        }
        assertThat(heldOut.scores(row)).containsExactly(expected, within(1e-4f));
      }
    }
  }

  /** The tolerance is three standard errors of a few hundred held-out rows. */
  private static void assertCalibrated(Layer layer, Clusters training, Clusters test) {
    List<List<Array>> outputs = Clusters.outputs(layer, training.teach(layer), test.rows);
    double right = 0;
    double claimed = 0;
    for (int row = 0; row < test.labels.length; row++) {
      int best = Scorer.best(outputs.get(0).get(row).data());
      right += best == test.labels[row] ? 1 : 0;
      claimed += outputs.get(1).get(row).data()[best];
    }
    assertThat(right / test.labels.length).isBetween(0.55, 0.9);
    assertThat(claimed / test.labels.length).isCloseTo(right / test.labels.length, within(0.07));
  }
}
