package dev.ventral.internal.fisher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.internal.layer.Scenes;
import dev.ventral.model.Model;
import dev.ventral.model.Recipe;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FisherTest {
  private static final int COMPONENTS = 4;
  private static final int DIMENSIONS = 5;
  private static final int LENGTH = DIMENSIONS + 2;
  private static final Array PICTURE = Scenes.stripes(64, 88, 1, 1);

  /** The picture has 7 × 10 and 6 × 9 descriptors, so learning sees each once. */
  private static final Recipe RECIPE =
      Recipe.parse(
          """
          [layer.input]
          type = "input"
          size = "none"

          [layer.sift]
          type = "dense-sift"
          sides = [16, 24]
          stride = 8

          [layer.fisher]
          type = "fisher"
          components = 4
          dimensions = 5
          temperature = 3
          length = 2
          samples = 124
          iterations = 200
          """);

  private static final Model MODEL = Scenes.learn(RECIPE, PICTURE);
  private static final Map<String, Array> LEARNED = MODEL.arrays("fisher");

  @Test
  void theComponentsAreUncorrelatedAndTheirVariancesSumToOne() {
    List<double[]> points = points(PICTURE);
    double total = 0;
    for (int i = 0; i < DIMENSIONS; i++) {
      total += covariance(points, i, i);
      for (int j = 0; j < i; j++) {
        assertThat(covariance(points, i, j)).isCloseTo(0, within(1e-4));
        assertThat(covariance(points, i, i)).isLessThan(covariance(points, j, j));
      }
    }
    assertThat(total).isCloseTo(1, within(1e-3));
  }

  @Test
  void eachGaussianHasTheMomentsOfItsShareOfTheSamples() {
    List<double[]> points = points(PICTURE);
    for (int k = 0; k < COMPONENTS; k++) {
      int component = k;
      double count = points.stream().mapToDouble(x -> shares(x, 1)[component]).sum();
      assertThat(count / points.size()).isCloseTo(LEARNED.get("weights").get(k, 0), within(1e-3));
      for (int i = 0; i < LENGTH; i++) {
        assertThat(pull(points, 1, k, i, z -> z) / count).isCloseTo(0, within(0.01));
        double floor = 0.2 * covariance(points, i, i);
        double variance = LEARNED.get("variances").get(k, i);
        double scatter = variance * pull(points, 1, k, i, z -> z * z) / count;
        assertThat(variance).isCloseTo(Math.max(scatter, floor), within(0.01 * variance));
      }
    }
  }

  @Test
  void featuresAreTheNormalisedPullsOnMeansAndVariances() {
    Array other = Scenes.stripes(75, 50, 1, 2);
    List<double[]> points = points(other);
    double[] expected =
        DoubleStream.concat(half(points, z -> z), half(points, z -> z * z - 1))
            .map(value -> value * Math.sqrt(2))
            .toArray();
    assertThat(Scenes.values(Scenes.features(MODEL, other)).toArray())
        .containsExactly(expected, within(1e-3));
  }

  @Test
  void anImageTooSmallForAnyDescriptorGivesZeros() {
    assertThat(Scenes.features(MODEL, Scenes.stripes(10, 40, 1, 3)))
        .hasSize(2 * COMPONENTS * LENGTH)
        .containsOnly(0);
  }

  @Test
  void oneDescriptorToLearnFromStillGivesAVectorOfTheChosenLength() {
    Model model = Scenes.learn(RECIPE.set("fisher.iterations=3"), Scenes.stripes(16, 16, 1, 4));
    assertThat(Scenes.values(Scenes.features(model, PICTURE)).map(x -> x * x).sum())
        .isCloseTo(4, within(1e-4));
  }

  @Test
  void whatCannotBeLearnedIsRefusedWithItsCause() {
    assertThatThrownBy(() -> RECIPE.set("fisher.samples=3"))
        .hasMessageContaining("3 samples cannot give 4 components");
    assertThatThrownBy(() -> Scenes.learn(RECIPE.set("fisher.dimensions=129"), PICTURE))
        .hasMessageContainingAll("dimensions = 129", "[128, 128]");
    assertThatThrownBy(() -> Scenes.learn(RECIPE, Array.zeros(Shape.of(40, 40, 1))))
        .hasMessageContaining("blank");
  }

  private static List<double[]> points(Array picture) {
    List<double[]> points = new ArrayList<>();
    Array axes = LEARNED.get("axes");
    for (Array map : Scenes.maps(MODEL, Scenes.source(picture), "sift")) {
      int down = map.shape().extent(0);
      int across = map.shape().extent(1);
      for (int at = 0; at < down * across; at++) {
        double[] point = new double[LENGTH];
        for (int i = 0; i < DIMENSIONS; i++) {
          for (int channel = 0; channel < 128; channel++) {
            point[i] += axes.get(i, channel) * Math.sqrt(map.get(at, channel));
          }
        }
        int row = at / across;
        point[DIMENSIONS] = (2.0 * row + 1) / down - 1;
        point[DIMENSIONS + 1] = (2.0 * (at % across) + 1) / across - 1;
        points.add(point);
      }
    }
    return points;
  }

  private static double standardised(double[] point, int component, int axis) {
    return (point[axis] - LEARNED.get("means").get(component, axis))
        / Math.sqrt(LEARNED.get("variances").get(component, axis));
  }

  private static double[] shares(double[] point, double temperature) {
    double[] densities = new double[COMPONENTS];
    for (int k = 0; k < COMPONENTS; k++) {
      double density = LEARNED.get("weights").get(k, 0);
      for (int i = 0; i < LENGTH; i++) {
        density *=
            Math.exp(-Math.pow(standardised(point, k, i), 2) / 2)
                / Math.sqrt(LEARNED.get("variances").get(k, i));
      }
      densities[k] = Math.pow(density, 1 / temperature);
    }
    double sum = Arrays.stream(densities).sum();
    return Arrays.stream(densities).map(density -> density / sum).toArray();
  }

  private static double pull(
      List<double[]> points, double temperature, int k, int axis, DoubleUnaryOperator term) {
    return points.stream()
        .mapToDouble(x -> shares(x, temperature)[k] * term.applyAsDouble(standardised(x, k, axis)))
        .sum();
  }

  private static DoubleStream half(List<double[]> points, DoubleUnaryOperator term) {
    return unit(
        IntStream.range(0, COMPONENTS)
            .boxed()
            .flatMapToDouble(
                k ->
                    unit(
                        IntStream.range(0, LENGTH)
                            .mapToDouble(i -> pull(points, 3, k, i, term))
                            .map(sum -> Math.signum(sum) * Math.sqrt(Math.abs(sum))))));
  }

  private static DoubleStream unit(DoubleStream stream) {
    double[] values = stream.toArray();
    double norm = Math.sqrt(Arrays.stream(values).map(x -> x * x).sum());
    return Arrays.stream(values).map(x -> x / norm);
  }

  private static double covariance(List<double[]> points, int i, int j) {
    double first = points.stream().mapToDouble(x -> x[i]).average().orElseThrow();
    double second = points.stream().mapToDouble(x -> x[j]).average().orElseThrow();
    return points.stream().mapToDouble(x -> x[i] * x[j]).average().orElseThrow() - first * second;
  }
}
