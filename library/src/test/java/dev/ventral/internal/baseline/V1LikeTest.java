package dev.ventral.internal.baseline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.engine.Array;
import dev.ventral.internal.layer.NaiveS1;
import dev.ventral.internal.layer.Scenes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class V1LikeTest {
  private static final int HEIGHT = 19;
  private static final int WIDTH = 33;

  @Test
  void matchesFloat64() {
    Array picture = Scenes.stripes(HEIGHT, WIDTH, 1, 0);
    double[][] smooth =
        plane((y, x) -> box(plane((i, j) -> Scenes.at(picture, i, j, 0)), y, x, 1) / 9);
    double mean = all(smooth).average().orElseThrow();
    double deviation =
        Math.sqrt(all(smooth).map(x -> Math.pow(x - mean, 2)).average().orElseThrow());
    double[][] input =
        normalised(List.<double[][]>of(plane((y, x) -> (smooth[y][x] - mean) / deviation))).get(0);
    List<double[][]> responses = new ArrayList<>();
    for (int period : new int[] {2, 3, 4, 6, 11, 18}) {
      for (int angle = 0; angle < 16; angle++) {
        double[][] filter = filter(period, angle * Math.PI / 16);
        responses.add(plane((y, x) -> Math.max(0, Math.min(convolve(input, filter, y, x), 1))));
      }
    }
    List<double[][]> maps = normalised(responses);

    float[] features = Scenes.features(Scenes.learn(Scenes.unscaled("v1like"), picture), picture);

    assertThat(features).hasSize(86_400);
    double worst =
        IntStream.range(0, features.length)
            .mapToDouble(
                at ->
                    Math.abs(
                        features[at]
                            - box(
                                maps.get(at % 96),
                                at / 96 / 30 * (HEIGHT - 1) / 29,
                                at / 96 % 30 * (WIDTH - 1) / 29,
                                8)))
            .reduce(0, Math::max);
    // The sums reach about 20.
    assertThat(worst).isBetween(0.0, 5e-4);
  }

  private static double[][] filter(int period, double angle) {
    double[][] filter = new double[43][43];
    for (int y = 0; y < 43; y++) {
      for (int x = 0; x < 43; x++) {
        filter[y][x] =
            Math.exp(-Math.PI * Math.pow(Math.hypot(x - 21, y - 21) / 21, 2))
                * Math.cos(2 * Math.PI * (x * Math.cos(angle) + y * Math.sin(angle)) / period);
      }
    }
    return NaiveS1.unitAndCentred(filter);
  }

  private static double convolve(double[][] image, double[][] filter, int y, int x) {
    double sum = 0;
    for (int i = 0; i < HEIGHT; i++) {
      for (int j = Math.max(x - 21, 0); j < Math.min(x + 22, WIDTH); j++) {
        sum += image[i][j] * filter[y - i + 21][x - j + 21];
      }
    }
    return sum;
  }

  private static List<double[][]> normalised(List<double[][]> maps) {
    double[][] means = plane((y, x) -> neighbourhood(maps, y, x).average().orElseThrow());
    double[][] norms =
        plane(
            (y, x) ->
                Math.sqrt(
                    neighbourhood(maps, y, x)
                        .map(value -> Math.pow(value - means[y][x], 2))
                        .sum()));
    return maps.stream()
        .map(map -> plane((y, x) -> (map[y][x] - means[y][x]) / Math.max(norms[y][x], 1)))
        .toList();
  }

  private static DoubleStream neighbourhood(List<double[][]> maps, int y, int x) {
    return IntStream.range(0, 9 * maps.size())
        .mapToDouble(at -> box(maps.get(at / 9), y + at % 9 / 3 - 1, x + at % 3 - 1, 0));
  }

  private static double box(double[][] map, int y, int x, int radius) {
    double sum = 0;
    for (int i = Math.max(y - radius, 0); i <= Math.min(y + radius, HEIGHT - 1); i++) {
      for (int j = Math.max(x - radius, 0); j <= Math.min(x + radius, WIDTH - 1); j++) {
        sum += map[i][j];
      }
    }
    return sum;
  }

  private static double[][] plane(BiFunction<Integer, Integer, Double> value) {
    return IntStream.range(0, HEIGHT)
        .mapToObj(y -> IntStream.range(0, WIDTH).mapToDouble(x -> value.apply(y, x)).toArray())
        .toArray(double[][]::new);
  }

  private static DoubleStream all(double[][] plane) {
    return Stream.of(plane).flatMapToDouble(Arrays::stream);
  }
}
