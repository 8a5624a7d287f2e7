package dev.ventral.internal.jmh.work;

import dev.ventral.dataset.Dataset;
import dev.ventral.job.Job;
import dev.ventral.job.Listener;
import dev.ventral.job.Progress;
import dev.ventral.model.Features;
import dev.ventral.model.Model;
import dev.ventral.model.Predictor;
import dev.ventral.model.Recipe;
import dev.ventral.model.Trainer;
import dev.ventral.sparse.Ksvd;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Work whose requests to the CUDA driver are counted. It uses only the public API, so that it also
 * runs on the jars of an earlier version.
 */
public enum CountedWork {
  MHMP(Preset.MHMP.label() + ", a batch of 32", "h100"),
  HMAX(Preset.HMAX.label() + ", a batch of 32", "h100"),
  DEFAULT(Preset.DEFAULT.label() + ", a batch of 32", "h100"),
  KSVD("One MI-KSVD iteration, 50,000 × 3,888, 1,000 atoms", "h100"),
  TRAIN("`train`, `mhmp`, 1,020 images", "h100"),
  POOL("`best`, 400 images of mixed sizes, as a GTX 1080", "gtx1080");

  private static final int BATCH = 32;
  private static final int CLASSES = 102;
  private static final int WARM_UPS = 4;
  private static final int REPEATS = 8;
  private static final Map<String, Integer> TRAIN_SAMPLE =
      Map.of("size", 64, "iterations", 1, "samples", 1000);

  private final String label;
  private final String card;

  /** Is told which part of the work to count. */
  public interface Meter {
    void start();

    /** Ends the counting of so many repeats of the work. */
    void stop(int repeats);
  }

  /**
   * What to work on.
   *
   * @param images a folder of photos, or empty for drawn pictures
   * @param models a folder that keeps models between runs
   * @param sampleOnly whether to do only the {@link #sampleLabel sample}, since the kernels run
   */
  public record Setup(Size size, String images, Path models, boolean sampleOnly) {}

  CountedWork(String label, String card) {
    this.label = label;
    this.card = card;
  }

  public String label() {
    return label;
  }

  /** Returns the card that the emulator poses as. */
  public String card() {
    return card;
  }

  /** Describes a part small enough for the emulator to run its kernels; empty if there is none. */
  public String sampleLabel() {
    return switch (this) {
      case MHMP, HMAX, DEFAULT -> label.replace("a batch of 32", "one image");
      case KSVD -> label.replace("50,000", "2,000");
      case TRAIN -> "`train`, `mhmp`, 4 images of 64 pixels, one iteration on 1,000 samples";
      case POOL -> "";
    };
  }

  /** Does the work on the engine {@code cuda}. */
  public void run(Setup setup, Meter meter) throws IOException {
    Job job = Job.defaults().withEngine("cuda").withStrict(true);
    switch (this) {
      case MHMP -> extractBatches(Preset.MHMP, setup, job, meter);
      case HMAX -> extractBatches(Preset.HMAX, setup, job, meter);
      case DEFAULT -> extractBatches(Preset.DEFAULT, setup, job, meter);
      case KSVD -> iterate(setup, job, meter);
      case TRAIN -> train(setup, job, meter);
      case POOL -> extractMixedSizes(setup, job, meter);
    }
  }

  /** Batches run one after another, so that no count depends on how threads interleave. */
  private static void extractBatches(Preset preset, Setup setup, Job job, Meter meter)
      throws IOException {
    Pictures pictures = preset.pictures(setup.images);
    int warmUps = setup.sampleOnly ? 0 : WARM_UPS;
    int repeats = setup.sampleOnly ? 1 : REPEATS;
    try (Predictor predictor = model(preset, setup).open(job)) {
      for (int batch = -warmUps; batch < repeats; batch++) {
        if (batch == 0) {
          meter.start();
        }
        extract(predictor, pictures, setup.sampleOnly ? 1 : BATCH);
      }
      meter.stop(repeats);
    }
  }

  private static void extractMixedSizes(Setup setup, Job job, Meter meter) throws IOException {
    int count = setup.size.pick(20, 400, 400);
    Pictures pictures = Pictures.ofMixedSizes(setup.images, count);
    Model model = model(Preset.BEST, setup);
    meter.start();
    try (Predictor predictor = model.open(job)) {
      extract(predictor, pictures, count);
      meter.stop(1);
    }
  }

  /** Counts the iterations between the first, which loads the kernels, and the last. */
  private static void iterate(Setup setup, Job job, Meter meter) throws IOException {
    int repeats = setup.sampleOnly ? 1 : REPEATS;
    int iterations = repeats + 2;
    Listener listener =
        new Listener() {
          @Override
          public void progress(Progress progress) {
            if (progress.total() == iterations && progress.done() == 1) {
              meter.start();
            } else if (progress.total() == iterations && progress.done() == 1 + repeats) {
              meter.stop(repeats);
            }
          }
        };
    int samples = setup.size == Size.SMOKE ? 200 : setup.sampleOnly ? 2_000 : 50_000;
    Ksvd.of(setup.size.extent(1000), 5)
        .withIncoherence(0.1)
        .withIterations(iterations)
        .learn(
            new Patches(setup.images, samples, setup.size.pick(3, 36, 36)),
            job.withListener(listener));
  }

  private static void train(Setup setup, Job job, Meter meter) throws IOException {
    boolean smoke = setup.size == Size.SMOKE;
    int classes = smoke || setup.sampleOnly ? 2 : CLASSES;
    int count = classes * (classes == CLASSES ? 10 : 2);
    Dataset images = Pictures.ofMixedSizes(setup.images, count).labelled(count, classes);
    Recipe recipe =
        smoke
            ? Preset.MHMP.brief(Size.SMOKE)
            : Preset.MHMP.with(setup.sampleOnly ? TRAIN_SAMPLE : Map.of());
    meter.start();
    new Trainer(job).train(recipe, images);
    meter.stop(1);
  }

  /**
   * With the kernels off only a model's sizes matter, and the emulator learns one at no cost. Its
   * made-up values would fail the eigenproblems that the other presets solve.
   */
  private static Model model(Preset preset, Setup setup) throws IOException {
    boolean madeUp = !setup.sampleOnly && (preset == Preset.MHMP || preset == Preset.HMAX);
    Job learning = Job.defaults().withEngine(madeUp ? "cuda" : "cpu");
    return preset.model(setup.size, preset.pictures(setup.images), learning, setup.models);
  }

  private static void extract(Predictor predictor, Pictures pictures, int count) {
    try (Stream<Features> features = predictor.features(pictures.stream(count))) {
      features.forEach(vector -> {});
    }
  }
}
