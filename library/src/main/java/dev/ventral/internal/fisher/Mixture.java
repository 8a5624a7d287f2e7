package dev.ventral.internal.fisher;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.op.Correlate;
import dev.ventral.internal.linalg.Matrix;
import dev.ventral.layer.Training;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Gaussians with diagonal covariances, and expectation-maximisation to learn them.
 *
 * @param weights {@code [components, 1]}
 * @param means {@code [components, length]}
 * @param variances likewise
 */
record Mixture(Array weights, Array means, Array variances) {
  /** No component is narrower than this share of the samples' variance along any axis. */
  private static final double NARROWEST = 0.2;

  private static final double LEAST_VARIANCE = 1e-4;

  /** A component with less than this of the samples keeps its mean and variances. */
  private static final double LEAST_COUNT = 1e-3;

  /** Starts from narrow Gaussians on the first points, which are in random order. */
  static Mixture learn(Training training, List<Array> chunks, int components, int iterations) {
    double[] spread = variances(chunks);
    double[] floors =
        Arrays.stream(spread).map(value -> Math.max(NARROWEST * value, LEAST_VARIANCE)).toArray();
    float[][] first =
        chunks.stream()
            .flatMap(chunk -> IntStream.range(0, chunk.shape().rows()).mapToObj(chunk::row))
            .limit(components)
            .toArray(float[][]::new);
    // Equal variances make the first iteration a soft step of k-means.
    Mixture mixture =
        new Mixture(
            filled(Shape.of(components, 1), 1.0 / components),
            Array.ofRows(first),
            filled(
                Shape.of(components, spread.length),
                Arrays.stream(floors).average().orElseThrow() / 2));
    for (int iteration = 1; iteration <= iterations; iteration++) {
      mixture = mixture.improved(training.engine(), chunks, floors);
      training.job().report("learning " + training.layer(), iteration, iterations);
    }
    return mixture;
  }

  /** Returns the map from (x, x², 1) to each component's log density, over a temperature. */
  Op logDensities(double temperature) {
    int length = means.shape().columns();
    Matrix filters = Matrix.zeros(means.shape().rows(), 2 * length + 1);
    for (int component = 0; component < filters.rows(); component++) {
      int at = component * filters.columns();
      double constant = Math.log(weights.get(component, 0));
      for (int i = 0; i < length; i++) {
        double mean = means.get(component, i);
        double variance = variances.get(component, i);
        filters.data()[at + i] = mean / variance / temperature;
        filters.data()[at + length + i] = -0.5 / variance / temperature;
        constant -= (mean * mean / variance + Math.log(variance)) / 2;
      }
      filters.data()[at + 2 * length] = constant / temperature;
    }
    return Correlate.rowsWith(filters.toArray());
  }

  private Mixture improved(Engine engine, List<Array> chunks, double[] floors) {
    try (Plan plan = engine.prepare(logDensities(1));
        Scope scope = engine.newScope()) {
      Moments moments =
          chunks.stream()
              .map(chunk -> Moments.of(scope, plan, scope.upload(chunk)))
              .reduce((sum, more) -> sum.plus(scope, more))
              .orElseThrow();
      return fitted(
          moments.counts().read(0).data(),
          moments.sums().read(0).data(),
          moments.squares().read(0).data(),
          floors);
    }
  }

  private Mixture fitted(float[] counts, float[] sums, float[] squares, double[] floors) {
    double total = IntStream.range(0, counts.length).mapToDouble(i -> counts[i]).sum();
    double[] shares =
        IntStream.range(0, counts.length)
            .mapToDouble(i -> Math.max(counts[i], LEAST_COUNT) / total)
            .toArray();
    Matrix centres = Matrix.of(means);
    Matrix spreads = Matrix.of(variances);
    for (int at = 0; at < sums.length; at++) {
      double count = counts[at / floors.length];
      if (count >= LEAST_COUNT) {
        double mean = sums[at] / count;
        centres.data()[at] = mean;
        spreads.data()[at] =
            Math.max(squares[at] / count - mean * mean, floors[at % floors.length]);
      }
    }
    return new Mixture(
        new Matrix(counts.length, 1, shares).toArray(), centres.toArray(), spreads.toArray());
  }

  private static double[] variances(List<Array> chunks) {
    int length = chunks.get(0).shape().columns();
    int count = chunks.stream().mapToInt(chunk -> chunk.shape().rows()).sum();
    double[] means = new double[length];
    double[] squares = new double[length];
    for (Array chunk : chunks) {
      for (int at = 0; at < chunk.data().length; at++) {
        double value = chunk.data()[at];
        means[at % length] += value / count;
        squares[at % length] += value * value / count;
      }
    }
    return IntStream.range(0, length).mapToDouble(i -> squares[i] - means[i] * means[i]).toArray();
  }

  private static Array filled(Shape shape, double value) {
    Array array = Array.zeros(shape);
    Arrays.fill(array.data(), (float) value);
    return array;
  }
}
