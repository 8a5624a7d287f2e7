package dev.ventral.internal.baseline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.image.Image;
import dev.ventral.internal.layer.NaiveS1;
import dev.ventral.internal.layer.Scenes;
import dev.ventral.model.Model;
import dev.ventral.model.Recipe;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SlfTest {
  private static final Array PICTURE = Scenes.stripes(70, 85, 1, 1);
  private static final Recipe RECIPE =
      Scenes.unscaled(
          "slf", "slf.windows=4,8", "slf.count=20", "slf.reach=0.0575", "slf-c1.levels=4");

  @Test
  void c1PoolsTwoInhibitedScales() {
    double[][][] fine = inhibitedS1(PICTURE);
    double[][][] coarse = inhibitedS1(Image.of(PICTURE).pixels(59, 71, 1));

    Array level =
        Scenes.maps(Scenes.learn(RECIPE, PICTURE), Scenes.source(PICTURE), "slf-c1").get(0);

    assertThat(level.shape()).isEqualTo(Shape.of(11, 14, 12));
    for (int cell = 0; cell < 11 * 14; cell++) {
      double[] pooled = new double[12];
      for (int at = 0; at < 100; at++) {
        int y = 5 + 5 * (cell / 14) + at / 10;
        int x = 5 + 5 * (cell % 14) + at % 10;
        Arrays.setAll(
            pooled,
            angle ->
                Math.max(
                    pooled[angle],
                    Math.max(
                        fine[y][x][angle],
                        coarse[(int) ((y + 0.5) * 59 / 70)][(int) ((x + 0.5) * 71 / 85)][angle])));
      }
      assertThat(Scenes.values(level.row(cell)).toArray())
          .containsExactly(inhibited(pooled), within(1e-5));
    }
  }

  @Test
  void aPrototypeKeepsOneOrientationACellAndFindsItself() {
    Model model = Scenes.learn(RECIPE, PICTURE);

    Array prototypes = model.arrays("slf").get("prototypes1");
    assertThat(prototypes.sparse().entries()).isEqualTo(20 * 8 * 8);
    assertThat(Scenes.values(Scenes.features(model, PICTURE)))
        .hasSize(40)
        .allMatch(similarity -> Math.abs(similarity - 1) < 1e-5);
  }

  @Test
  void c2IsTheBestSimilarityNearTheSourceOrToABlank() {
    Model model = Scenes.learn(RECIPE, PICTURE);
    Array other = Scenes.stripes(90, 50, 2, 2);
    List<Array> levels = Scenes.maps(model, Scenes.source(other), "slf-c1");

    double[] expected =
        IntStream.range(0, 40)
            .mapToDouble(
                element ->
                    best(
                        model.arrays("slf").get("prototypes" + element / 20),
                        element % 20,
                        model.arrays("slf").get("sources" + element / 20).row(element % 20),
                        levels))
            .toArray();

    assertThat(Arrays.stream(expected)).contains(0.0).anyMatch(similarity -> similarity > 0.5);
    for (int element = 0; element < expected.length; element++) {
      Array set = model.arrays("slf").get("prototypes" + element / 20);
      if (expected[element] == 0) {
        expected[element] = similarity(set, element % 20, Array.zeros(Shape.of(0, 0, 12)), 0, 0);
      }
    }
    assertThat(Scenes.values(Scenes.features(model, other)).toArray())
        .containsExactly(expected, within(1e-5));
  }

  @Test
  void prototypesThatFitNoTrainingImageAreLeftOut() {
    Model narrow = Scenes.learn(RECIPE, Scenes.stripes(54, 90, 0, 0));
    assertThat(Scenes.values(Scenes.features(narrow, PICTURE))).hasSize(20);
    Model square = Scenes.learn(RECIPE, Scenes.stripes(55, 55, 0, 0));
    assertThat(Scenes.values(Scenes.features(square, PICTURE))).hasSize(40);
  }

  @Test
  void tinyTrainingImagesNameTheSizeNeeded() {
    assertThatThrownBy(() -> Scenes.learn(RECIPE, Scenes.stripes(34, 90, 0, 0)))
        .hasMessageContaining("at least 35 pixels");
  }

  /** The image is 90 pixels tall, and a cell of level l steps by 5 · 2^(l/4) of them. */
  private static double best(Array set, int prototype, float[] source, List<Array> levels) {
    int side = set.shape().extent(1);
    double best = 0;
    for (int level = Math.max((int) source[2] - 1, 0);
        level <= Math.min(source[2] + 1, 3);
        level++) {
      Array map = levels.get(level);
      double step = 5 * Math.pow(2, level / 4.0) / 90;
      for (int y = 0; y + side <= map.shape().extent(0); y++) {
        for (int x = 0; x + side <= map.shape().extent(1); x++) {
          double down = step * (y + (side - map.shape().extent(0)) / 2.0) - source[0];
          double across = step * (x + (side - map.shape().extent(1)) / 2.0) - source[1];
          if (Math.max(Math.abs(down), Math.abs(across)) <= 0.0575) {
            best = Math.max(best, similarity(set, prototype, map, y, x));
          }
        }
      }
    }
    return best;
  }

  private static double similarity(Array set, int prototype, Array map, int y, int x) {
    int side = set.shape().extent(1);
    double sum = 0;
    for (int cell = 0; cell < side * side; cell++) {
      for (int angle = 0; angle < 12; angle++) {
        double value = set.get(prototype * side * side + cell, angle);
        sum +=
            value == 0
                ? 0
                : Math.pow(value - Scenes.at(map, y + cell / side, x + cell % side, angle), 2);
      }
    }
    return Math.exp(-sum / (2 * Math.pow(side / 4.0, 2)));
  }

  private static double[][][] inhibitedS1(Array image) {
    List<double[][]> responses =
        IntStream.range(0, 12)
            .mapToObj(angle -> NaiveS1.responses(image, 2, 90 + 15 * angle))
            .toList();
    double[][][] map = new double[image.shape().extent(0)][image.shape().extent(1)][];
    IntStream.range(0, map.length)
        .forEach(
            y ->
                Arrays.setAll(
                    map[y],
                    x ->
                        inhibited(responses.stream().mapToDouble(plane -> plane[y][x]).toArray())));
    return map;
  }

  private static double[] inhibited(double[] values) {
    double least = Arrays.stream(values).min().orElseThrow();
    double threshold = least + 0.5 * (Arrays.stream(values).max().orElseThrow() - least);
    return Arrays.stream(values).map(value -> value < threshold ? 0 : value).toArray();
  }
}
