package dev.ventral.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.ventral.dataset.Dataset;
import dev.ventral.engine.Array;
import dev.ventral.image.ImageSource;
import dev.ventral.job.Job;
import dev.ventral.job.Skipped;
import dev.ventral.testing.Gratings;
import dev.ventral.testing.Recorder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TrainerTest {
  private static final Dataset TRAINING = Gratings.dataset(0, 6);
  private static final Dataset TEST = Gratings.dataset(6, 10);
  private static final Job JOB = Job.defaults();

  static List<Map<String, Array>> arrays(Model model) {
    return model.recipe().layers().stream().map(step -> model.arrays(step.name())).toList();
  }

  static Dataset.Entry cutShort(String label) {
    return new Dataset.Entry(
        ImageSource.of("cut.png", Arrays.copyOf(Gratings.encode(Gratings.draw(0, 0), "png"), 900)),
        label);
  }

  static Dataset inserted(Dataset images, int index, Dataset.Entry entry) {
    List<Dataset.Entry> entries = new ArrayList<>(images.entries());
    entries.add(index, entry);
    return Dataset.of(entries);
  }

  @Test
  void aTrainedModelLabelsNewPictures() {
    Model model = new Trainer().train(Gratings.TINY, TRAINING);
    assertThat(model.labels()).containsExactly("class0", "class1", "class2");

    try (Predictor predictor = model.open()) {
      assertThat(predictor.evaluate(TEST).accuracy()).isEqualTo(100);
    }
  }

  @Test
  void bitsDependOnTheSeedButNotOnThreads() {
    List<Map<String, Array>> expected =
        arrays(new Trainer(JOB.withThreads(1)).train(Gratings.TINY, TRAINING));
    assertThat(arrays(new Trainer(JOB.withThreads(2)).train(Gratings.TINY, TRAINING)))
        .isEqualTo(expected);
    assertThat(arrays(new Trainer(JOB.withSeed(1)).train(Gratings.TINY, TRAINING)))
        .isNotEqualTo(expected);
  }

  @Test
  void anUnreadableOrUnlabelledImageChangesNothing() {
    Recorder recorder = new Recorder();
    Dataset messy =
        inserted(
            inserted(TRAINING, 4, cutShort("class1")),
            9,
            new Dataset.Entry(TEST.images().get(0), null));
    Model model = new Trainer(JOB.withListener(recorder)).train(Gratings.TINY, messy);
    assertThat(arrays(model)).isEqualTo(arrays(new Trainer().train(Gratings.TINY, TRAINING)));
    assertThat(model.labels()).hasSize(3);
    assertThat(recorder.skipped).extracting(Skipped::path).containsExactly("0/6", "cut.png");
    assertThatThrownBy(
            () ->
                new Trainer(JOB.withStrict(true))
                    .train(Gratings.TINY, inserted(TRAINING, 4, cutShort("class0"))))
        .hasMessageContaining("cut.png");
  }

  @Test
  void learningAndThenTrainingIsTraining() {
    Model features = new Trainer().learn(Gratings.TINY, TRAINING);
    assertThat(features.labels()).isEmpty();
    assertThat(arrays(new Trainer().keeping(features).train(features.recipe(), TRAINING)))
        .isEqualTo(arrays(new Trainer().train(Gratings.TINY, TRAINING)));
    assertThat(new Trainer().keeping(features).train(features.recipe(), TEST).arrays("a2-codes"))
        .isEqualTo(features.arrays("a2-codes"));
    assertThatThrownBy(
            () ->
                new Trainer().keeping(features).train(features.recipe().set("input.size=80"), TEST))
        .hasMessageContaining("layer input cannot change");
    try (Predictor predictor = features.open()) {
      assertThatThrownBy(() -> predictor.predict(TEST.images().get(0)))
          .hasMessageContaining("no classifier");
    }
  }

  @Test
  void learningDecodesOnlyItsSample() {
    Recorder recorder = new Recorder();
    Dataset many = Dataset.of(Collections.nCopies(5000, TRAINING.entries().get(0)));
    new Trainer(JOB.withListener(recorder)).learn(Gratings.TINY, many);
    assertThat(recorder.steps("reading images")).last().isEqualTo(600L);
  }

  @Test
  void aRecipeCanLearnFromMoreImages() {
    Dataset many = Dataset.of(Collections.nCopies(900, TRAINING.entries().get(0)));
    Map.of(700, 700L, 10_000, 900L)
        .forEach(
            (sample, read) -> {
              Recorder recorder = new Recorder();
              new Trainer(JOB.withListener(recorder))
                  .learn(Gratings.TINY.set("input.sample=" + sample), many);
              assertThat(recorder.steps("reading images")).last().isEqualTo(read);
            });
  }

  @Test
  void trialsShareAPoolAndNeverTestWhatShapedTheFeatures() {
    Evaluation result =
        new Trainer().evaluate(Gratings.TINY, Gratings.dataset(0, 14), new Protocol(6, 4, 12));
    assertThat(result.trials()).hasSize(12);
    assertThat(result.accuracy()).isGreaterThan(95);
    assertThat(result.outcomes()).hasSize(12 * 3 * 4);
    // Of each class's pool of ten, two train in every trial.
    assertThat(result.outcomes().stream().map(outcome -> outcome.image().name()).distinct())
        .hasSize(3 * 8);
  }

  @Test
  void anUnreadableImageIsReplacedFromTheRestOfItsClass() {
    Dataset messy = Gratings.dataset(0, 7);
    for (int i = 0; i < 9; i++) {
      messy = inserted(messy, 0, cutShort("class0"));
    }
    assertThat(
            new Trainer(JOB.withListener(new Recorder()))
                .evaluate(Gratings.TINY, messy, new Protocol(3, 3, 1))
                .outcomes())
        .hasSize(9);
  }

  @Test
  void accuracyIsTheMeanOverClassesNotImages() {
    ImageSource image = TEST.images().get(0);
    Evaluation result =
        new Evaluation(
            "cpu",
            List.of(
                new Evaluation.Outcome(0, image, "a", "a", 1),
                new Evaluation.Outcome(0, image, "a", "a", 1),
                new Evaluation.Outcome(0, image, "b", "a", 1),
                new Evaluation.Outcome(1, image, "a", "a", 1),
                new Evaluation.Outcome(1, image, "b", "b", 1)));
    assertThat(result.trials()).containsExactly(50.0, 100.0);
    assertThat(result.deviation()).isCloseTo(35.355, within(1e-3));
  }

  @Test
  void badRequestsAreRefusedBeforeTheWork() {
    Recorder recorder = new Recorder();
    Trainer trainer = new Trainer(JOB.withListener(recorder));
    assertThatThrownBy(
            () -> trainer.train(Gratings.TINY, Dataset.of(TRAINING.entries().subList(0, 6))))
        .hasMessageContaining("only one, 'class0'");
    assertThatThrownBy(() -> trainer.evaluate(Gratings.TINY, TRAINING, new Protocol(6, 5, 1)))
        .hasMessageContaining("class 'class0' has 6 images");

    assertThatThrownBy(() -> trainer.withoutImages(Gratings.TINY, "a2"))
        .hasMessageContaining("a2-patches must learn");
    assertThatThrownBy(() -> trainer.train(Gratings.TINY.withDimensions(18), TRAINING))
        .hasMessageContaining("at most 17 principal components");
    assertThat(recorder.progress).isEmpty();
  }

  @Test
  void shortVectorsKeepDistancesAndStillClassify() {
    Model full = new Trainer().learn(Gratings.TINY, TRAINING);
    Model shortened = new Trainer().keeping(full).train(Gratings.TINY.withDimensions(17), TRAINING);
    try (Predictor before = full.open();
        Predictor after = shortened.open()) {
      List<float[]> longer =
          before.features(TRAINING.images().stream()).map(row -> row.values().data()).toList();
      List<float[]> shorter =
          after.features(TRAINING.images().stream()).map(row -> row.values().data()).toList();
      // Eighteen points span seventeen dimensions, so nothing is lost.
      for (int row = 1; row < 18; row++) {
        assertThat(distance(shorter.get(0), shorter.get(row)))
            .isCloseTo(distance(longer.get(0), longer.get(row)), within(1e-4));
      }
      List<Double> variances =
          IntStream.range(0, 17)
              .mapToObj(axis -> shorter.stream().mapToDouble(row -> row[axis] * row[axis]).sum())
              .toList();
      assertThat(variances).isSortedAccordingTo(Comparator.reverseOrder());
      assertThat(shorter.stream().mapToDouble(row -> row[0]).sum()).isCloseTo(0, within(1e-4));
      assertThat(after.evaluate(TEST).accuracy()).isEqualTo(100);
    }
  }

  private static double distance(float[] x, float[] y) {
    return Math.sqrt(IntStream.range(0, x.length).mapToDouble(i -> Math.pow(x[i] - y[i], 2)).sum());
  }
}
