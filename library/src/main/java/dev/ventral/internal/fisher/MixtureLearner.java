package dev.ventral.internal.fisher;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.engine.op.GaussianMixture;
import dev.ventral.internal.linalg.Matrix;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Expectation-maximisation. It sees the points only through their moments, wherever they are. */
final class MixtureLearner {
  /** No component is narrower than this share of the points' variance along any axis. */
  private static final double NARROWEST = 0.2;

  private static final double LEAST_VARIANCE = 1e-4;

  /** A component with less than this of the points keeps its mean and variances. */
  private static final double LEAST_COUNT = 1e-3;

  private final double[] floors;
  private final double totalVariance;
  private final List<Double> spreads = new ArrayList<>();
  private GaussianMixture mixture;

  /**
   * Starts from narrow Gaussians of one width, which makes the first step a soft one of k-means.
   *
   * @param centres a random point for each Gaussian
   * @param variances of all the points, along each axis
   */
  MixtureLearner(Array centres, double[] variances) {
    floors =
        Arrays.stream(variances)
            .map(value -> Math.max(NARROWEST * value, LEAST_VARIANCE))
            .toArray();
    totalVariance = Math.max(Arrays.stream(variances).sum(), LEAST_VARIANCE);
    int components = centres.shape().rows();
    mixture =
        new GaussianMixture(
            filled(Shape.of(components, 1), 1.0 / components),
            centres,
            filled(centres.shape(), Arrays.stream(floors).average().orElseThrow() / 2),
            1);
  }

  GaussianMixture mixture() {
    return mixture;
  }

  /** Returns, for each step, the share of the points' variance left within the Gaussians. */
  Array spreads() {
    double[] values = spreads.stream().mapToDouble(Double::doubleValue).toArray();
    return new Matrix(values.length, 1, values).toArray();
  }

  /** Fits each Gaussian to the moments of its share of the points. */
  void step(Array moments) {
    int length = floors.length;
    double[] counts =
        IntStream.range(0, mixture.components())
            .mapToDouble(component -> moments.get(component, 2 * length))
            .toArray();
    Matrix means = Matrix.of(mixture.means());
    Matrix variances = Matrix.of(mixture.variances());
    double within = 0;
    for (int component = 0; component < counts.length; component++) {
      double count = counts[component];
      for (int i = 0; i < length && count >= LEAST_COUNT; i++) {
        double mean = moments.get(component, i) / count;
        double variance = moments.get(component, length + i) / count - mean * mean;
        means.data()[component * length + i] = mean;
        variances.data()[component * length + i] = Math.max(variance, floors[i]);
        within += count * Math.max(variance, 0);
      }
    }
    double total = Arrays.stream(counts).sum();
    double[] weights =
        Arrays.stream(counts).map(count -> Math.max(count, LEAST_COUNT) / total).toArray();
    mixture =
        new GaussianMixture(
            new Matrix(weights.length, 1, weights).toArray(),
            means.toArray(),
            variances.toArray(),
            1);
    spreads.add(within / total / totalVariance);
  }

  private static Array filled(Shape shape, double value) {
    Array array = Array.zeros(shape);
    Arrays.fill(array.data(), (float) value);
    return array;
  }
}
