package dev.ventral.internal.baseline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.internal.layer.Scenes;
import dev.ventral.model.Model;
import dev.ventral.model.Recipe;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WordsTest {
  private static final int WORDS = 7;
  private static final Array PICTURE = Scenes.stripes(64, 88, 1, 1);

  /** The picture has 7 × 10 descriptors, so k-means sees each once. */
  private static final Recipe RECIPE =
      Scenes.unscaled("sift", "sift.words=" + WORDS, "sift.samples=70", "sift.iterations=30");

  @Test
  void eachWordIsTheMeanOfTheDescriptorsNearestToIt() {
    Model model = Scenes.learn(RECIPE, PICTURE);
    Array words = model.arrays("sift").get("words");
    Array descriptors = Scenes.maps(model, Scenes.source(PICTURE), "descriptors").get(0);

    Map<Integer, List<float[]>> clusters =
        IntStream.range(0, 70)
            .mapToObj(descriptors::row)
            .collect(Collectors.groupingBy(row -> nearest(words, row)));

    assertThat(clusters).hasSize(WORDS);
    clusters.forEach(
        (word, members) ->
            assertThat(Scenes.values(words.row(word)).toArray())
                .containsExactly(
                    IntStream.range(0, 128)
                        .mapToDouble(
                            i ->
                                members.stream().mapToDouble(row -> row[i]).average().orElseThrow())
                        .toArray(),
                    within(1e-6)));
  }

  @Test
  void featuresAreRootsOfPyramidCountsAtUnitLength() {
    Model model = Scenes.learn(RECIPE, PICTURE);
    Array other = Scenes.stripes(75, 50, 1, 2);
    Array descriptors = Scenes.maps(model, Scenes.source(other), "descriptors").get(0);
    assertThat(descriptors.shape()).isEqualTo(Shape.of(8, 5, 128));
    double[] counts = new double[21 * WORDS];
    for (int y = 0; y < 8; y++) {
      for (int x = 0; x < 5; x++) {
        int word = nearest(model.arrays("sift").get("words"), descriptors.row(5 * y + x));
        for (int grid : new int[] {1, 2, 4}) {
          int row = (int) Math.ceil(grid * (y + 1) / 8.0) - 1;
          int column = (int) Math.ceil(grid * (x + 1) / 5.0) - 1;
          counts[((grid * grid - 1) / 3 + row * grid + column) * WORDS + word]++;
        }
      }
    }

    assertThat(Scenes.values(Scenes.features(model, other)).toArray())
        .containsExactly(
            Arrays.stream(counts).map(count -> Math.sqrt(count / (3 * 40))).toArray(),
            within(1e-6));
  }

  private static int nearest(Array words, float[] descriptor) {
    return IntStream.range(0, WORDS)
        .boxed()
        .min(
            Comparator.comparingDouble(
                word ->
                    IntStream.range(0, 128)
                        .mapToDouble(i -> Math.pow(descriptor[i] - words.get(word, i), 2))
                        .sum()))
        .orElseThrow();
  }
}
