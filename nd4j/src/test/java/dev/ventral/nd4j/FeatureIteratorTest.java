package dev.ventral.nd4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ventral.dataset.Dataset;
import dev.ventral.image.ImageSource;
import dev.ventral.job.Job;
import dev.ventral.job.Listener;
import dev.ventral.job.Skipped;
import dev.ventral.model.Predictor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.layers.OutputLayer;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.junit.jupiter.api.Test;
import org.nd4j.evaluation.classification.Evaluation;
import org.nd4j.linalg.dataset.DataSet;
import org.nd4j.linalg.learning.config.Adam;

class FeatureIteratorTest {
  @Test
  void trainsADeeplearning4jNetwork() {
    try (Predictor predictor = Stripes.MODEL.open();
        FeatureIterator training = new FeatureIterator(predictor, Stripes.dataset(8, 1), 6);
        FeatureIterator test =
            new FeatureIterator(predictor, Stripes.dataset(5, 2), 4, training.getLabels())) {
      MultiLayerNetwork network =
          new MultiLayerNetwork(
              new NeuralNetConfiguration.Builder()
                  .seed(1)
                  .updater(new Adam(0.05))
                  .list(
                      new OutputLayer.Builder()
                          .nIn(training.inputColumns())
                          .nOut(training.totalOutcomes())
                          .build())
                  .build());

      network.fit(training, 5);

      Evaluation result = network.evaluate(test);
      assertThat(result.getNumRowCounter()).isEqualTo(15);
      assertThat(result.accuracy()).isGreaterThan(0.9);
    }
  }

  @Test
  void eachPassPairsEveryReadableImageWithItsLabelInANewOrder() throws IOException {
    List<Dataset.Entry> entries = new ArrayList<>(Stripes.dataset(4, 3).entries());
    Map<String, Dataset.Entry> byName = new HashMap<>();
    entries.forEach(entry -> byName.put(entry.image().name(), entry));
    entries.add(0, new Dataset.Entry(ImageSource.of("broken", new byte[] {1, 2}), "down"));
    entries.add(new Dataset.Entry(ImageSource.of("loose", new byte[0]), null));
    Set<String> skipped = new HashSet<>();
    Listener listener =
        new Listener() {
          @Override
          public void skipped(Skipped image) {
            skipped.add(image.path());
          }
        };
    List<List<String>> orders = List.of(new ArrayList<>(), new ArrayList<>());

    try (Predictor predictor = Stripes.MODEL.open(Job.defaults().withListener(listener));
        FeatureIterator batches = new FeatureIterator(predictor, Dataset.of(entries), 5)) {
      assertThat(batches.inputColumns()).isEqualTo(batches.next().numInputs());
      for (List<String> order : orders) {
        batches.reset();
        while (batches.hasNext()) {
          DataSet batch = batches.next();
          for (int row = 0; row < batch.numExamples(); row++) {
            Dataset.Entry entry = byName.get(batch.getExampleMetaData(String.class).get(row));
            order.add(entry.image().name());
            assertThat(batch.getFeatures().toFloatMatrix()[row])
                .containsExactly(predictor.features(entry.image()));
            float[] oneHot = new float[3];
            oneHot[Stripes.CLASSES.indexOf(entry.label())] = 1;
            assertThat(batch.getLabels().toFloatMatrix()[row]).containsExactly(oneHot);
          }
        }
        assertThat(order).containsExactlyInAnyOrderElementsOf(byName.keySet());
        assertThatThrownBy(batches::next).isInstanceOf(NoSuchElementException.class);
      }
    }

    assertThat(orders.get(0)).isNotEqualTo(orders.get(1));
    assertThat(skipped).containsExactlyInAnyOrder("broken", "loose");
  }

  @Test
  void refusesALabelThatHasNoColumn() {
    try (Predictor predictor = Stripes.MODEL.open()) {
      assertThatThrownBy(
              () ->
                  new FeatureIterator(
                      predictor, Stripes.dataset(1, 0), 2, List.of("across", "down")))
          .hasMessageContaining("'slanted' is not among the 2 classes");
    }
  }
}
