package dev.ventral.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ventral.dataset.Dataset;
import dev.ventral.engine.Array;
import dev.ventral.image.Image;
import dev.ventral.image.ImageSource;
import dev.ventral.job.Job;
import dev.ventral.testing.Gratings;
import dev.ventral.testing.Recorder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CacheTest {
  private static final Dataset TRAINING = Gratings.dataset(0, 5);

  @TempDir Path cache;
  private final Recorder recorder = new Recorder();

  private Job job() {
    return Job.defaults().withCache(cache).withListener(recorder);
  }

  private static List<Map<String, Array>> train(Job job, Recipe recipe, Dataset images) {
    return TrainerTest.arrays(new Trainer(job).train(recipe, images));
  }

  private List<Path> entries() throws IOException {
    try (Stream<Path> files = Files.walk(cache)) {
      return files.filter(Files::isRegularFile).sorted().toList();
    }
  }

  @Test
  void aStoppedLearnerResumesToTheSameBits() {
    Job stopped = job().withCancellation(() -> recorder.steps("learning a2-codes").contains(2L));
    assertThatThrownBy(() -> train(stopped, Gratings.TINY, TRAINING))
        .isInstanceOf(CancellationException.class);
    recorder.progress.clear();
    assertThat(train(job(), Gratings.TINY, TRAINING))
        .isEqualTo(train(Job.defaults(), Gratings.TINY, TRAINING));
    assertThat(recorder.steps("learning a2-patches")).isEmpty();
    assertThat(recorder.steps("learning a2-codes")).containsExactly(2L, 3L, 4L);
  }

  @Test
  void cachedFeaturesAreServedWithoutDecoding() {
    Model model = new Trainer().learn(Gratings.TINY, TRAINING);
    ImageSource image = TRAINING.images().get(0);
    ImageSource undecodable =
        new ImageSource() {
          @Override
          public String name() {
            return image.name();
          }

          @Override
          public String digest() throws IOException {
            return image.digest();
          }

          @Override
          public <T> T read(Function<Image, T> use) {
            throw new AssertionError("decoded again");
          }
        };
    try (Predictor first = model.open(job());
        Predictor second = model.open(job())) {
      List<Features> computed = first.features(Stream.of(image)).toList();
      assertThat(second.features(Stream.of(undecodable)).toList()).isEqualTo(computed);
    }
  }

  @Test
  void aModelFindsTheFeaturesThatItsTrainingCached() throws IOException {
    Model model = new Trainer(job()).train(Gratings.TINY, TRAINING);

    List<Path> afterTraining = entries();
    try (Predictor predictor = model.open(job())) {
      assertThat(predictor.features(TRAINING.images().stream()).toList())
          .hasSameSizeAs(TRAINING.images());
    }
    assertThat(entries()).isEqualTo(afterTraining);
  }

  @Test
  void nothingChangedIsEverServed() {
    train(job(), Gratings.TINY, TRAINING);
    List<Dataset.Entry> repainted = new ArrayList<>(TRAINING.entries());
    repainted.set(0, new Dataset.Entry(ImageSource.of("0/0", Gratings.draw(0, 99)), "class0"));
    List<Dataset.Entry> relabelled = new ArrayList<>(TRAINING.entries());
    relabelled.set(0, new Dataset.Entry(TRAINING.images().get(0), "class1"));
    for (Dataset images : List.of(Dataset.of(repainted), Dataset.of(relabelled))) {
      assertThat(train(job(), Gratings.TINY, images))
          .isEqualTo(train(Job.defaults(), Gratings.TINY, images));
    }
    for (String change :
        List.of("input.size=60", "a2-cells.side=3", "a2.grids=1,2", "classifier.c=0.1")) {
      Recipe recipe = Gratings.TINY.set(change);
      assertThat(train(job(), recipe, TRAINING))
          .as(change)
          .isEqualTo(train(Job.defaults(), recipe, TRAINING));
    }
    assertThat(train(job().withSeed(4), Gratings.TINY, TRAINING))
        .isEqualTo(train(Job.defaults().withSeed(4), Gratings.TINY, TRAINING));
  }

  @Test
  void damagedEntriesAreComputedAgain() throws IOException {
    List<Map<String, Array>> expected = train(job(), Gratings.TINY, TRAINING);
    List<Path> entries = entries();
    List<byte[]> whole = new ArrayList<>();
    SplittableRandom random = new SplittableRandom(1);
    for (Path entry : entries) {
      byte[] bytes = Files.readAllBytes(entry);
      whole.add(bytes.clone());
      switch (whole.size() % 4) {
        case 0 -> bytes = whole.get(0);
        case 1 -> bytes[random.nextInt(24)] ^= 0x40;
        case 2 -> bytes[bytes.length / 2] ^= 1;
        default -> bytes = Arrays.copyOf(bytes, random.nextInt(bytes.length));
      }
      Files.write(entry, bytes);
    }
    assertThat(train(job(), Gratings.TINY, TRAINING)).isEqualTo(expected);
    for (int i = 0; i < entries.size(); i++) {
      assertThat(Files.size(entries.get(i))).isEqualTo(whole.get(i).length);
    }
  }

  @Test
  void runsAtTheSameTimeShareOneCache() throws IOException {
    Supplier<List<Map<String, Array>>> run = () -> train(job(), Gratings.TINY, TRAINING);
    CompletableFuture<List<Map<String, Array>>> other = CompletableFuture.supplyAsync(run);
    assertThat(run.get())
        .isEqualTo(other.join())
        .isEqualTo(train(Job.defaults(), Gratings.TINY, TRAINING));
    assertThat(entries()).noneMatch(file -> file.getFileName().toString().contains("."));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void predictionsStartFromCachedFeatures(boolean shortened) {
    Model model =
        new Trainer().train(shortened ? Gratings.TINY.withDimensions(8) : Gratings.TINY, TRAINING);
    Dataset test = Gratings.dataset(5, 7);
    List<Prediction> expected;
    try (Predictor plain = model.open()) {
      expected = plain.predict(test.images().stream()).toList();
    }
    try (Predictor predictor = model.open(job())) {
      assertThat(predictor.features(test.images().stream(), "a2").toList()).hasSize(6);
      // Other pixels under the same digests show where the features came from.
      List<Dataset.Entry> swapped =
          test.entries().stream()
              .map(
                  entry ->
                      new Dataset.Entry(
                          new Swapped(entry.image(), TRAINING.images().get(0)), entry.label()))
              .toList();
      assertThat(predictor.predict(Dataset.of(swapped).images().stream()).toList())
          .isEqualTo(expected);
    }
  }

  private record Swapped(ImageSource named, ImageSource shown) implements ImageSource {
    @Override
    public String name() {
      return named.name();
    }

    @Override
    public <T> T read(Function<Image, T> use) throws IOException {
      return shown.read(use);
    }

    @Override
    public String digest() throws IOException {
      return named.digest();
    }
  }
}
