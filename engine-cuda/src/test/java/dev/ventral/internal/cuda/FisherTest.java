package dev.ventral.internal.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.dataset.Dataset;
import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineOptions;
import dev.ventral.engine.Engines;
import dev.ventral.engine.Precision;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.FisherVector;
import dev.ventral.engine.op.GaussianMixture;
import dev.ventral.image.Image;
import dev.ventral.image.ImageSource;
import dev.ventral.job.Job;
import dev.ventral.model.Recipe;
import dev.ventral.model.Trainer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What Fisher vectors promise on a card, beyond agreeing with the reference engine. */
@ExtendWith(Emulator.class)
class FisherTest {
  private static final int SAMPLES = 400;
  private static final int DIMENSIONS = 40;
  private static final Job CUDA = Job.defaults().withEngine("cuda");
  private static final FisherVector OP =
      new FisherVector(
          Samples.unitRows(1, DIMENSIONS, 128),
          2,
          new GaussianMixture(
              ones(6, 1), Samples.unitRows(2, 6, DIMENSIONS + 2), ones(6, DIMENSIONS + 2), 3),
          1);
  private static final List<Array> MAPS =
      List.of(Samples.gaussian(3, 5, 7, 128), Samples.gaussian(4, 9, 4, 128));
  private static final Recipe RECIPE =
      Recipe.parse(
          """
          [layer.input]
          type = "input"
          size = "none"

          [layer.sift]
          type = "dense-sift"
          sides = [8]

          [layer.fisher]
          type = "fisher"
          components = 4
          dimensions = %d
          samples = %d
          iterations = 2
          """
              .formatted(DIMENSIONS, SAMPLES));

  @Test
  void aVectorHasTheSameBitsInAnyBatchAndAtFastPrecision() {
    try (Engine exact = Engines.open("cuda", EngineOptions.defaults());
        Engine fast = Engines.open("cuda", EngineOptions.defaults().withPrecision(Precision.FAST));
        Scope scope = fast.newScope()) {
      Tensor together = scope.apply(OP, scope.upload(MAPS));
      for (int item = 0; item < MAPS.size(); item++) {
        assertThat(together.read(item)).isEqualTo(Samples.run(exact, OP, MAPS.get(item)).get(0));
      }
    }
  }

  @Test
  void theSameMixtureIsLearnedAtFastPrecision() {
    assertThat(learn(RECIPE, CUDA.withPrecision(Precision.FAST))).isEqualTo(learn(RECIPE, CUDA));
  }

  @Test
  void thePointsStayOnTheDeviceWhileTheMixtureIsLearned() {
    long twice = bytesOverTheBus(RECIPE);
    long thrice = bytesOverTheBus(RECIPE.set("fisher.iterations=3"));
    long points = (long) Float.BYTES * SAMPLES * (DIMENSIONS + 2);
    assertThat(thrice - twice).isBetween(1L, points / 10);
  }

  private static long bytesOverTheBus(Recipe recipe) {
    Map<String, Long> counts = Emulator.countsOf(() -> learn(recipe, CUDA));
    return counts.getOrDefault("bytesUp", 0L) + counts.getOrDefault("bytesDown", 0L);
  }

  private static Map<String, Array> learn(Recipe recipe, Job job) {
    Array pixels = Samples.gaussian(5, 48, 52, 1);
    for (int i = 0; i < pixels.data().length; i++) {
      pixels.data()[i] = (float) (0.5 + 0.4 * Math.tanh(pixels.data()[i]));
    }
    Dataset.Entry noise = new Dataset.Entry(ImageSource.of("noise", Image.of(pixels)), null);
    return new Trainer(job).learn(recipe, Dataset.of(List.of(noise))).arrays("fisher");
  }

  private static Array ones(int rows, int columns) {
    Array ones = Array.zeros(Shape.of(rows, columns));
    Arrays.fill(ones.data(), 1);
    return ones;
  }
}
