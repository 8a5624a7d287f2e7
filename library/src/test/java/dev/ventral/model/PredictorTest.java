package dev.ventral.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.image.Image;
import dev.ventral.image.ImageSource;
import dev.ventral.job.Job;
import dev.ventral.job.Skipped;
import dev.ventral.testing.Gratings;
import dev.ventral.testing.Recorder;
import dev.ventral.testing.ScarceEngine;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PredictorTest {
  private static final Model MODEL = new Trainer().train(Gratings.TINY, Gratings.dataset(0, 5));
  private static final List<ImageSource> IMAGES = Gratings.dataset(5, 14).images();

  private static List<Features> features(Job job) {
    try (Predictor predictor = MODEL.open(job)) {
      return predictor.features(IMAGES.stream()).toList();
    }
  }

  @Test
  void streamsKeepOrderAndIndicesAroundSkippedImages() throws IOException {
    Recorder recorder = new Recorder();
    ImageSource cut = TrainerTest.cutShort("").image();
    try (Predictor predictor = MODEL.open(Job.defaults().withListener(recorder))) {
      List<Prediction> predictions =
          predictor.predict(Stream.of(IMAGES.get(0), cut, IMAGES.get(26))).toList();
      assertThat(predictions).extracting(Prediction::index).containsExactly(0L, 2L);
      assertThat(predictions).extracting(Prediction::label).containsExactly("class0", "class2");
      assertThat(predictions.get(1).ranking())
          .isEqualTo(predictor.predict(IMAGES.get(26)).ranking());
      assertThat(recorder.skipped).extracting(Skipped::path).containsExactly("cut.png");
      assertThatThrownBy(() -> predictor.predict(cut))
          .isInstanceOf(IOException.class)
          .hasMessageContaining("cut.png");
    }
  }

  @Test
  void anEndlessStreamIsReadLazily() {
    AtomicInteger drawn = new AtomicInteger();
    try (Predictor predictor = MODEL.open(Job.defaults().withThreads(2))) {
      assertThat(
              predictor
                  .predict(Stream.generate(() -> IMAGES.get(drawn.getAndIncrement() % 9)))
                  .limit(5)
                  .toList())
          .hasSize(5);
    }
    assertThat(drawn.get()).isLessThan(20);
  }

  @Test
  void batchesAreDealtOverDevicesAndHalvedWhenMemoryRunsOut() {
    List<Features> dealt = features(Job.defaults().withEngine(ScarceEngine.NAME).withAllDevices());
    assertThat(dealt).isEqualTo(features(Job.defaults().withThreads(1)));
    assertThat(ScarceEngine.USED).containsExactlyInAnyOrder(0, 1);
    assertThat(ScarceEngine.REFUSALS.get()).isPositive();
    assertThatThrownBy(() -> features(Job.defaults().withDevices(List.of(3))))
        .hasMessageContaining("has no device 3");
  }

  @Test
  void manyThreadsShareOnePredictor() throws Exception {
    List<Features> expected = features(Job.defaults());
    ExecutorService threads = Executors.newFixedThreadPool(8);
    try (Predictor predictor = MODEL.open()) {
      List<Future<float[]>> results =
          IMAGES.stream().map(image -> threads.submit(() -> predictor.features(image))).toList();
      for (int i = 0; i < results.size(); i++) {
        assertThat(results.get(i).get()).isEqualTo(expected.get(i).values().data());
      }
    } finally {
      threads.shutdown();
    }
  }

  @Test
  void cancellationAndClosingStopTheWork() {
    Recorder recorder = new Recorder();
    assertThatThrownBy(
            () ->
                features(
                    Job.defaults()
                        .withListener(recorder)
                        .withCancellation(() -> recorder.progress.size() > 3)))
        .isInstanceOf(CancellationException.class);
    assertThat(recorder.progress).hasSize(4);
    Predictor closed = MODEL.open();
    closed.close();
    assertThatThrownBy(() -> closed.predict(IMAGES.get(0)))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("closed");
  }

  @Test
  void closingWaitsForACallOnOneImage() throws Exception {
    CountDownLatch started = new CountDownLatch(1);
    CountDownLatch released = new CountDownLatch(1);
    ImageSource slow =
        new ImageSource() {
          @Override
          public String name() {
            return "slow";
          }

          @Override
          public <T> T read(Function<Image, T> use) throws IOException {
            started.countDown();
            assertThatCode(released::await).doesNotThrowAnyException();
            return IMAGES.get(0).read(use);
          }

          @Override
          public String digest() {
            return "0";
          }
        };
    Predictor predictor = MODEL.open();
    FutureTask<Prediction> call = new FutureTask<>(() -> predictor.predict(slow));
    new Thread(call).start();
    started.await();
    Thread closer = new Thread(predictor::close);
    closer.start();
    while (closer.isAlive() && closer.getState() != Thread.State.WAITING) {
      Thread.onSpinWait();
    }
    boolean waited = closer.isAlive();
    released.countDown();
    assertThat(call.get().label()).isEqualTo("class0");
    assertThat(waited).isTrue();
    closer.join();
  }

  @Test
  void aStreamThatOutlivesItsPredictorSaysThatItWasClosed() {
    Predictor predictor = MODEL.open();
    Stream<ImageSource> closing = IMAGES.stream().peek(image -> predictor.close());
    assertThatThrownBy(() -> predictor.predict(closing).toList())
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("closed");
  }

  @Test
  void aSliverIsExtendedAndABlankPictureGivesZeros() throws IOException {
    try (Predictor predictor = MODEL.open()) {
      ImageSource sliver = ImageSource.of("sliver", Gratings.draw(0, 0).getSubimage(0, 0, 64, 1));
      Array input = predictor.maps(Stream.of(sliver), "input").toList().get(0).parts().get("input");
      assertThat(input.shape()).isEqualTo(Shape.of(52, 56, 1));
      assertThat(input.rows(0, 56)).isEqualTo(input.rows(51 * 56, 52 * 56));
      assertThat(predictor.predict(sliver).score()).isFinite();
      assertThat(
              predictor.features(
                  ImageSource.of(
                      "blank", Image.of(Array.of(Shape.of(1, 1, 1), new float[] {0.7f})))))
          .containsOnly(0);
    }
  }

  @Test
  void evidenceAddsUpToTheScoreOverAllFivePaths() throws IOException {
    Recipe mhmp = Recipe.preset("mhmp").set("input.size=64", "classifier.bias=1");
    for (Recipe.Step step : mhmp.layers()) {
      if (step.type().equals("omp")) {
        mhmp =
            mhmp.set(
                step.name() + ".atoms=12",
                step.name() + ".samples=300",
                step.name() + ".iterations=2");
      }
    }
    try (Predictor predictor = new Trainer().train(mhmp, Gratings.dataset(0, 3)).open()) {
      Explanation explanation = predictor.explain(IMAGES.get(12));
      float[] evidence = explanation.evidence().data();
      assertThat(explanation.prediction()).isEqualTo(predictor.predict(IMAGES.get(12)));
      assertThat(explanation.evidence().shape())
          .isEqualTo(explanation.picture().shape().withColumns(1));
      assertThat(
              IntStream.range(0, evidence.length).mapToDouble(i -> evidence[i]).sum()
                  + predictor
                      .model()
                      .arrays("classifier")
                      .get("offsets")
                      .data()[predictor.model().labels().indexOf(explanation.prediction().label())])
          .isCloseTo(explanation.prediction().score(), within(1e-4));
    }
  }

  @Test
  void evidenceAndStrongestPatchesLieWhereThePatternIs() throws IOException {
    BufferedImage picture = new BufferedImage(56, 56, BufferedImage.TYPE_INT_RGB);
    picture.getRaster().setRect(44, 0, Gratings.draw(1, 0).getData(new java.awt.Rectangle(12, 12)));
    ImageSource corner = ImageSource.of("corner", picture);
    try (Predictor predictor = MODEL.open()) {
      Array evidence = predictor.explain(corner).evidence().reshape(56, 56);
      assertThat(evidence.get(8, 48)).isNotZero();
      assertThat(evidence.rows(32, 56).data()).containsOnly(0);
      assertThat(Arrays.copyOf(evidence.row(8), 24)).containsOnly(0);
      assertThat(
              predictor.strongestPatches(Stream.of(corner), "a2-codes", 3).stream()
                  .flatMap(List::stream))
          .isNotEmpty()
          .allSatisfy(patch -> assertThat(patch.sparse().entries()).isPositive());
    }
  }
}
