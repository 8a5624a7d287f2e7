package dev.ventral.internal.classify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.internal.fit.Scorer;
import dev.ventral.internal.layer.Scenes;
import dev.ventral.layer.Layer;
import dev.ventral.layer.Rows;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClassBalanceTest {
  /** Uncorrected, each of these classifiers finds under a third of the small classes' rows. */
  @ParameterizedTest
  @ValueSource(
      strings = {"least-squares", "squared-hinge", "standardised", "LINEAR_PAIRS", "RBF", "MKL"})
  void smallClassesAreFoundWithoutLosingTheLarge(String name) {
    Clusters training = new Clusters(600, 0.2, 1, 4, 4, 50, 50);
    Clusters test = new Clusters(600, 0.2, 2, 100, 100, 100, 100);
    Layer layer = Clusters.layer(name);
    List<Array> scores = Clusters.outputs(layer, training.teach(layer), test.rows).get(0);

    Scorer scorer = new Scorer(4);
    for (int row = 0; row < test.labels.length; row++) {
      scorer.add(test.labels[row], Scorer.best(scores.get(row).data()));
    }
    assertThat((scorer.recall(0) + scorer.recall(1)) / 2).isGreaterThan(65);
    assertThat((scorer.recall(2) + scorer.recall(3)) / 2).isGreaterThan(85);
  }

  @Test
  void equalClassesKeepTheSolversWeights() {
    Clusters training = new Clusters(30, 0.5, 1, 10, 10, 10);
    Map<String, Array> learned = training.teach(Clusters.layer("least-squares"));
    try (Engine engine = Scenes.JOB.openEngine()) {
      Examples examples = new Examples(training.labels, 3);
      LinearSvm plain =
          new LinearSvm(
              Rows.of(training.rows), examples, new Loss(1, false), 0, engine, Scenes.JOB);
      assertThat(learned.get("weights")).isEqualTo(plain.solve().weights());
    }
  }

  @Test
  void standardisingMakesTheScoresBlindToEachFeaturesUnitAndOrigin() {
    Layer layer = Clusters.layer("standardised");
    Clusters training = new Clusters(30, 0.5, 1, 6, 10, 20);
    List<Array> plain = Clusters.outputs(layer, training.teach(layer), training.rows).get(0);
    for (int at = 0; at < training.rows.data().length; at++) {
      training.rows.data()[at] = (1 + at % 30) * (training.rows.data()[at] + 2);
    }
    List<Array> changed = Clusters.outputs(layer, training.teach(layer), training.rows).get(0);
    for (int row = 0; row < plain.size(); row++) {
      assertThat(changed.get(row).data()).containsExactly(plain.get(row).data(), within(0.02f));
    }
  }
}
