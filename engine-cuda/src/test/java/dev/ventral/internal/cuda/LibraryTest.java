package dev.ventral.internal.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.ventral.dataset.Dataset;
import dev.ventral.engine.Array;
import dev.ventral.engine.EngineException;
import dev.ventral.engine.Precision;
import dev.ventral.image.Image;
import dev.ventral.image.ImageSource;
import dev.ventral.internal.cuda.Emulator.Setting;
import dev.ventral.job.Job;
import dev.ventral.model.Features;
import dev.ventral.model.Model;
import dev.ventral.model.Prediction;
import dev.ventral.model.Predictor;
import dev.ventral.model.Recipe;
import dev.ventral.model.Trainer;
import dev.ventral.sparse.Ksvd;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Small forms of the presets, through the library, on this engine and on {@code cpu}. */
@ExtendWith(Emulator.class)
class LibraryTest {
  private static final Job CPU = Job.defaults().withEngine("cpu");
  private static final Job CUDA = Job.defaults().withEngine("cuda");
  private static final Dataset PICTURES = stripes(0, 4);
  private static final Map<String, Model> MODELS = new HashMap<>();

  /** A classifier of pixels, which no product has rounded. Its type is left to add. */
  private static final String PIXELS =
      """
      [layer.input]
      type = "input"
      size = 12
      minimum = 12

      [layer.classifier]
      """;

  @ParameterizedTest
  @ValueSource(strings = {"best", "fusion", "slf", "sift"})
  void featuresMatchThoseOfTheProcessor(String preset) {
    List<ImageSource> images = stripes(4, 5).images();
    assertAlike(features(model(preset), CUDA, images), features(model(preset), CPU, images));
  }

  @ParameterizedTest
  @ValueSource(strings = {"balanced", "texture"})
  void aFisherPresetLearnsAndExplainsOnTheDeviceAsOnTheProcessor(String preset) throws IOException {
    Model model =
        new Trainer(CUDA)
            .train(
                small(preset).set(preset.equals("texture") ? "input.size=40" : "input.size=56"),
                stripes(0, 1));
    List<ImageSource> images = stripes(4, 5).images().subList(0, 1);
    assertAlike(features(model, CUDA, images), features(model, CPU, images));
    try (Predictor device = model.open(CUDA);
        Predictor processor = model.open(CPU)) {
      float[] x = device.explain(images.get(0)).evidence().data();
      float[] y = processor.explain(images.get(0)).evidence().data();
      assertThat(dot(x, y) / Math.sqrt(dot(x, x) * dot(y, y))).isBetween(0.99, 1.000001);
    }
  }

  @Test
  void fastPrecisionKeepsTheFeatures() {
    List<ImageSource> images = stripes(4, 5).images();
    assertAlike(
        features(model("mhmp"), CUDA.withPrecision(Precision.FAST), images),
        features(model("mhmp"), CPU, images));
  }

  @ParameterizedTest
  @CsvSource({"linear, squared-hinge", "linear, least-squares", "linear, libsvm", "rbf,", "mkl,"})
  void fastPrecisionLeavesAClassifiersScoresAsTheyAre(String type, @Nullable String solver) {
    Recipe recipe = Recipe.parse(PIXELS + "type = \"%s\"\n".formatted(type));
    Recipe solved = solver == null ? recipe : recipe.set("classifier.solver=" + solver);
    assertThat(predictions(solved, CUDA.withPrecision(Precision.FAST)))
        .isNotEmpty()
        .isEqualTo(predictions(solved, CUDA));
  }

  @Test
  void aModelLearnedOnTheDeviceClassifiesOnTheProcessor() {
    Model model = new Trainer(CUDA).train(small("hmp-b3"), PICTURES);
    try (Predictor predictor = model.open(CPU)) {
      assertThat(predictor.evaluate(stripes(4, 8)).accuracy()).isEqualTo(100);
    }
  }

  @Test
  void dictionaryLearningMatchesThatOfTheProcessor() {
    Array signals = Samples.gaussian(1, 600, 12);
    Ksvd ksvd = Ksvd.of(20, 3).withIncoherence(0.1).withIterations(4);
    double expected = ksvd.learn(signals, CPU).history().get(3).error();
    assertThat(ksvd.learn(signals, CUDA).history().get(3).error())
        .isCloseTo(expected, within(0.01 * expected));
  }

  @Test
  void runningOutOfMemoryHalvesTheBatchAndGoesOn() {
    Emulator.folder();
    Model model = model("hmp-fast");
    List<ImageSource> images = PICTURES.images();
    List<Features> expected = features(model, CUDA, images);
    // One scope at a time, so that these are what one image and one whole batch need.
    long one = deviceBytes(model, images.subList(0, 1));
    long batch = deviceBytes(model, images.subList(0, 4));
    assertThat(batch).isGreaterThan(2 * one);

    Setting.MEMORY_KIB.set(one * 3 / 2 / 1024);
    assertAlike(features(model, CUDA, images), expected);

    Setting.MEMORY_KIB.set(one / 2 / 1024);
    assertThatThrownBy(() -> features(model, CUDA, images))
        .isInstanceOf(EngineException.OutOfMemory.class)
        .hasMessageContainingAll("does not fit in memory on its own", "MiB");
    assertThat(Emulator.allocatedBytes(0)).isZero();
  }

  @Test
  void allDevicesShareTheWorkAndKeepTheOrder() {
    Setting.DEVICES.set(2);
    Model model = model("hmp-fast");
    List<ImageSource> images = PICTURES.images();
    List<Features> expected = features(model, CUDA, images);
    try (Predictor predictor = model.open(CUDA.withAllDevices());
        Stream<Features> features = predictor.features(images.stream())) {
      assertThat(features.toList()).isEqualTo(expected);
      // The pool keeps what it has used, and a device that ran no batch holds only the plans.
      assertThat(Emulator.allocatedBytes(1)).isGreaterThan(Emulator.allocatedBytes(0) / 4);
    }
  }

  @Test
  void aLostDeviceEndsTheWorkWithItsCause() {
    Model model = model("hmp-fast");
    Setting.LOSE_DEVICE.set(9);
    assertThatThrownBy(() -> features(model, CUDA, PICTURES.images()))
        .isInstanceOf(EngineException.class)
        .hasMessageContaining("the device was lost");
    assertThat(Emulator.allocatedBytes(0)).isZero();
  }

  private static List<Prediction> predictions(Recipe recipe, Job job) {
    try (Predictor predictor = new Trainer(job).train(recipe, PICTURES).open(job);
        Stream<Prediction> predictions = predictor.predict(stripes(4, 5).images().stream())) {
      return predictions.toList();
    }
  }

  private static List<Features> features(Model model, Job job, List<ImageSource> images) {
    try (Predictor predictor = model.open(job);
        Stream<Features> features = predictor.features(images.stream())) {
      return features.toList();
    }
  }

  private static long deviceBytes(Model model, List<ImageSource> images) {
    try (Predictor predictor = model.open(CUDA);
        Stream<Features> features = predictor.features(images.stream())) {
      assertThat(features).hasSameSizeAs(images);
      return Emulator.allocatedBytes(0);
    }
  }

  private static void assertAlike(List<Features> actual, List<Features> expected) {
    assertThat(actual.stream().map(Features::name))
        .isNotEmpty()
        .containsExactlyElementsOf(expected.stream().map(Features::name).toList());
    for (int image = 0; image < actual.size(); image++) {
      float[] x = actual.get(image).values().data();
      float[] y = expected.get(image).values().data();
      assertThat(dot(x, y) / Math.sqrt(dot(x, x) * dot(y, y))).isBetween(0.999, 1.000001);
    }
  }

  private static double dot(float[] x, float[] y) {
    return IntStream.range(0, x.length).mapToDouble(i -> (double) x[i] * y[i]).sum();
  }

  private static Model model(String preset) {
    return MODELS.computeIfAbsent(preset, name -> new Trainer(CPU).train(small(name), PICTURES));
  }

  /** Returns a preset with its own windows and layers, but small images and few atoms. */
  private static Recipe small(String preset) {
    Recipe recipe = Recipe.preset(preset);
    for (Recipe.Step step : recipe.layers()) {
      List<String> settings =
          switch (step.type()) {
            case "input" -> List.of("size=64");
            case "omp" -> List.of("atoms=32", "sparsity=3", "samples=480", "iterations=2");
            case "match" -> List.of("count=16");
            case "slf-c2" -> List.of("count=16", "windows=[4, 8]");
            case "fisher" -> List.of("components=8", "dimensions=6", "samples=200", "iterations=2");
            case "words" -> List.of("words=16");
            default -> List.of();
          };
      for (String setting : settings) {
        recipe = recipe.set(step.name() + "." + setting);
      }
    }
    return switch (preset) {
      case "fusion" -> recipe.set("c2.windows=[4, 8]");
      case "best" ->
          recipe.set(
              "sift.sides=[16, 24]", "nested-sift.sides=[16, 32]", "wide-sift.sides=[24, 32]");
      default -> recipe;
    };
  }

  /** Draws noisy stripes of unequal heights, at one angle for each of three classes. */
  private static Dataset stripes(int from, int to) {
    List<Dataset.Entry> entries = new ArrayList<>();
    for (int label = 0; label < 3; label++) {
      for (int index = from; index < to; index++) {
        Array pixels = Samples.gaussian(100L * label + index, 56 + index, 64, 3);
        for (int i = 0; i < pixels.data().length; i++) {
          int y = i / 3 / 64;
          int x = i / 3 % 64;
          double wave =
              Math.sin(0.7 * (x * Math.cos(label) + y * Math.sin(label)) + index + i % 3 * 0.3);
          pixels.data()[i] = (float) (0.5 + 0.3 * wave + 0.15 * Math.tanh(pixels.data()[i]));
        }
        entries.add(
            new Dataset.Entry(
                ImageSource.of(label + "/" + index, Image.of(pixels)), "class" + label));
      }
    }
    return Dataset.of(entries);
  }
}
