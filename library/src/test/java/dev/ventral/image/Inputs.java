package dev.ventral.image;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.ventral.dataset.Dataset;
import dev.ventral.job.Job;
import dev.ventral.model.Model;
import dev.ventral.model.Predictor;
import dev.ventral.model.Recipe;
import dev.ventral.model.Trainer;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** Shows what a model's input layer makes of images. */
public final class Inputs {
  public static final int SIDE = 8;
  public static final Job JOB = Job.defaults().withEngine("reference").withThreads(1);

  private Inputs() {}

  /** Returns seeded eight-bit levels in [0, 1], whose first two rows are 0 and last two are 1. */
  public static double[] levels(long seed) {
    double[] levels =
        new SplittableRandom(seed).ints(SIDE * SIDE, 0, 256).mapToDouble(v -> v / 255.0).toArray();
    Arrays.fill(levels, 0, 2 * SIDE, 0);
    Arrays.fill(levels, levels.length - 2 * SIDE, levels.length, 1);
    return levels;
  }

  public static double[] scaled(double[] levels, double low, double high) {
    return Arrays.stream(levels).map(level -> low + level * (high - low)).toArray();
  }

  /** Returns a recipe that keeps every pixel, as RGB. */
  public static Recipe recipe(String... settings) {
    return Recipe.parse("[layer.input]\ntype = 'input'\nsize = 'none'\ncolor = 'rgb'")
        .set(settings);
  }

  public static Dataset unlabelled(List<ImageSource> images) {
    return Dataset.of(images.stream().map(image -> new Dataset.Entry(image, null)).toList());
  }

  public static Model learnedFrom(List<ImageSource> images, String... settings) {
    return new Trainer(JOB).learn(recipe(settings), unlabelled(images));
  }

  public static float[] seenBy(Model model, ImageSource image) throws IOException {
    try (Predictor predictor = model.open(JOB)) {
      return predictor.features(image);
    }
  }

  /** Returns the pixels of an image that is its own training set. */
  public static float[] seen(ImageSource image, String... settings) throws IOException {
    return seenBy(learnedFrom(List.of(image), settings), image);
  }

  /** Checks RGB pixels against one gray band, or three colours. */
  public static void assertShows(float[] pixels, double[]... bands) {
    float[] expected = new float[3 * bands[0].length];
    for (int i = 0; i < expected.length; i++) {
      expected[i] = (float) bands[i % bands.length][i / 3];
    }
    // Half a level of the coarsest type that the tests round to.
    assertThat(pixels).containsExactly(expected, within(0.5f / 255 + 1e-6f));
  }
}
