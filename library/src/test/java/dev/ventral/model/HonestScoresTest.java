package dev.ventral.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ventral.dataset.Dataset;
import dev.ventral.image.Image;
import dev.ventral.image.ImageSource;
import dev.ventral.job.Job;
import dev.ventral.job.Progress;
import dev.ventral.testing.Gratings;
import dev.ventral.testing.Recorder;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** No image is both learned from and scored, whatever it is called and however it is stored. */
class HonestScoresTest {
  private static final Dataset TRAINING = Gratings.dataset(0, 4);
  private static final Dataset TEST = Gratings.dataset(4, 6);
  private static final Model MODEL = new Trainer().train(Gratings.TINY, TRAINING);
  private static final Job QUIET = Job.defaults().withListener(new Recorder());

  /** The first training picture, in another format and under another name. */
  private static final Dataset.Entry COPY =
      new Dataset.Entry(
          ImageSource.of("copy.bmp", Gratings.encode(Gratings.draw(0, 0), "bmp")), "class0");

  private static Dataset joined(Dataset first, Dataset second) {
    return Dataset.of(Stream.concat(first.entries().stream(), second.entries().stream()).toList());
  }

  private static Evaluation evaluate(Model model, Dataset images) {
    try (Predictor predictor = model.open(QUIET)) {
      return predictor.evaluate(images);
    }
  }

  private static Model saved(Model model) throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    model.save(file);
    return Model.load(new ByteArrayInputStream(file.toByteArray()));
  }

  /** Two classes of noise, each of eight pictures that are there four times. */
  private static Dataset copiesOfNoise() {
    List<Dataset.Entry> entries = new ArrayList<>();
    for (int index = 0; index < 64; index++) {
      byte[] pixels = new byte[56 * 56];
      new SplittableRandom(index % 16).nextBytes(pixels);
      entries.add(
          new Dataset.Entry(
              ImageSource.of(index % 16 + "/" + index, Image.ofBytes(56, 56, 1, pixels)),
              "class" + index % 2));
    }
    return Dataset.of(entries);
  }

  @Test
  void aModelIsNotScoredOnWhatTrainedItsClassifier() throws IOException {
    Model model = saved(MODEL);
    assertThatThrownBy(() -> evaluate(model, TRAINING))
        .hasMessageContaining("all 12 images trained this model");
    Evaluation mixed = evaluate(model, TrainerTest.inserted(joined(TRAINING, TEST), 0, COPY));
    assertThat(mixed.leftOut()).isEqualTo(13);
    assertThat(mixed.seenUnlabelled()).isZero();
    assertThat(mixed.outcomes()).extracting(Evaluation.Outcome::image).isEqualTo(TEST.images());
  }

  @Test
  void keptFeaturesKeepTheirImagesAndProvenance() throws IOException {
    Model features = saved(new Trainer(QUIET.withSeed(7)).learn(Gratings.TINY, TEST));
    Model once =
        saved(new Trainer().keeping(features).train(features.recipe(), Gratings.dataset(6, 9)));
    Model twice = saved(new Trainer().keeping(once).train(once.recipe(), TRAINING));
    assertThat(twice.provenance())
        .contains(
            Map.entry("images", "12"),
            Map.entry("features.images", "6"),
            Map.entry("features.seed", "7"));
    Evaluation result = evaluate(twice, Gratings.dataset(0, 7));
    assertThat(result.leftOut()).isEqualTo(12);
    assertThat(result.seenUnlabelled()).isEqualTo(6);
    assertThat(result.outcomes()).hasSize(9);
    assertThat(
            new Trainer()
                .keeping(features)
                .evaluate(features.recipe(), TRAINING, TEST)
                .seenUnlabelled())
        .isEqualTo(6);
  }

  @Test
  void listsThatShareAPictureAreRefusedBeforeLearning() {
    Recorder recorder = new Recorder();
    Trainer trainer = new Trainer(QUIET.withListener(recorder));
    assertThatThrownBy(
            () -> trainer.evaluate(Gratings.TINY, TRAINING, TrainerTest.inserted(TEST, 2, COPY)))
        .hasMessageContainingAll("copy.bmp is both a training and a test image", "0/0");
    assertThat(recorder.progress).extracting(Progress::stage).containsOnly("reading images");
  }

  @Test
  void copiesCountOnceInARandomSplit() {
    Evaluation result =
        new Trainer().evaluate(Gratings.TINY, copiesOfNoise(), new Protocol(5, 20, 1));
    assertThat(result.outcomes().stream().map(outcome -> outcome.image().name().split("/", -1)[0]))
        .hasSize(2 * 3)
        .doesNotHaveDuplicates();
    assertThat(result.seenUnlabelled()).isZero();
    assertThatThrownBy(
            () -> new Trainer().evaluate(Gratings.TINY, copiesOfNoise(), new Protocol(10, 10, 1)))
        .hasMessageContaining("has 8 distinct, readable images");
  }

  @Test
  void copiesShareAFoldSoNoiseScoresAsChance() {
    Evaluation result = new Trainer().crossValidate(Gratings.TINY, copiesOfNoise(), 4);
    assertThat(result.outcomes())
        .extracting(outcome -> outcome.image().name())
        .hasSize(64)
        .doesNotHaveDuplicates();
    assertThat(result.accuracy()).isLessThan(80);
  }

  @Test
  void leastSquaresLeavesOutOneImageAtATimeAsThatManyFoldsWould() {
    Recipe recipe = Gratings.TINY.set("classifier.solver=least-squares");
    Dataset images = Gratings.dataset(0, 5);
    Evaluation quick = new Trainer().crossValidate(recipe, images);
    Model features = new Trainer().learn(recipe, images);
    assertThat(quick.folds()).isEqualTo(15);
    assertThat(quick.calibrationError()).isPresent();
    assertThat(new Trainer().keeping(features).crossValidate(recipe, images, 15).accuracy())
        .isEqualTo(quick.accuracy());
    assertThat(new Trainer().keeping(features).crossValidate(Gratings.TINY, images).folds())
        .isEqualTo(5);
  }

  @Test
  void leavingOneOutTakesCopiesWithItAndKnowsNoLoneClass() {
    Recipe recipe = Gratings.TINY.set("classifier.solver=least-squares");
    assertThat(new Trainer().crossValidate(recipe, copiesOfNoise()).accuracy()).isLessThan(80);
    Dataset uneven = Dataset.of(Gratings.dataset(0, 7).entries().subList(0, 15));
    assertThat(new Trainer().crossValidate(recipe, uneven).accuracyByClass())
        .containsEntry("class2", 0.0)
        .containsEntry("class0", 100.0);
  }

  @Test
  void crossValidationTakesClassesOfAnySize() {
    Dataset uneven = Dataset.of(Gratings.dataset(0, 7).entries().subList(0, 15));
    Evaluation result = new Trainer().crossValidate(Gratings.TINY, uneven, 5);
    assertThat(result.outcomes()).hasSize(15);
    // The lone picture of the last class is never trained on while it is tested.
    assertThat(result.accuracyByClass())
        .containsEntry("class2", 0.0)
        .containsEntry("class0", 100.0);
  }

  @Test
  void aClassWithNoReadableImageIsNamed() {
    Dataset training = TrainerTest.inserted(TRAINING, 0, TrainerTest.cutShort("lost"));
    Dataset test = TrainerTest.inserted(TEST, 0, TrainerTest.cutShort("lost"));
    Trainer trainer = new Trainer(QUIET);
    assertThat(
            List.<ThrowingCallable>of(
                () -> trainer.train(Gratings.TINY, training),
                () -> trainer.evaluate(Gratings.TINY, training, TEST),
                () -> trainer.evaluate(Gratings.TINY, TRAINING, test),
                () -> trainer.crossValidate(Gratings.TINY, training, 2),
                () -> evaluate(MODEL, test)))
        .allSatisfy(call -> assertThatThrownBy(call).hasMessageContaining("class 'lost'"));
  }
}
