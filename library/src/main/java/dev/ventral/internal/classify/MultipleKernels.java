package dev.ventral.internal.classify;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.Scope;
import dev.ventral.engine.op.MatMul;
import dev.ventral.internal.linalg.Matrix;
import dev.ventral.job.Job;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Learns a convex mixture of kernels together with its one-versus-rest SVMs.
 *
 * <p>Each feature has a linear kernel and two RBF kernels, each scaled so that the vectors'
 * variance under it is the root of the feature's share of the elements, and 1 for an even share.
 * From uniform weights η, rounds alternate the SVMs on Σ ηₖKₖ with ηₖ ← √(ηₖ Σ αᵀKₖα), summed over
 * the classes and scaled to a sum of 1. They settle in the proportions of MKL under an ℓ₂ norm
 * (Kloft et al. 2011). An ℓ₁ norm would move the weight to the sharpest kernels, which generalise
 * worst.
 */
final class MultipleKernels {
  /** Each RBF kernel's γ, times the mean squared distance between training vectors. */
  private static final List<Double> SHARPNESS = List.of(0.125, 0.5);

  /** The kernels on each feature. */
  static final int PER_FEATURE = SHARPNESS.size() + 1;

  private static final int ROUNDS = 10;
  private static final double SETTLED = 0.01;

  private MultipleKernels() {}

  static KernelSvm train(
      Job job, Engine engine, List<Products> features, int[] labels, int classes, double c) {
    List<KernelFunction> kernels = candidates(features);
    List<Array> grams = kernels.stream().map(kernel -> kernel.gram(features)).toList();
    double[] weights = new double[kernels.size()];
    Arrays.fill(weights, 1.0 / weights.length);

    for (int round = 1; ; round++) {
      OneVersusRest rule = OneVersusRest.train(job, mix(grams, weights), labels, classes, c);
      double[] current = weights;
      double[] next = reweigh(engine, grams, current, rule.coefficients());
      boolean settled =
          IntStream.range(0, next.length).allMatch(k -> Math.abs(next[k] - current[k]) < SETTLED);
      job.report("weighing kernels", settled ? ROUNDS : round, ROUNDS);
      if (settled || round == ROUNDS) {
        return KernelSvm.of(
            IntStream.range(0, next.length)
                .mapToObj(k -> kernels.get(k).scaled(current[k]))
                .toList(),
            features,
            rule);
      }
      weights = next;
    }
  }

  private static List<KernelFunction> candidates(List<Products> features) {
    List<KernelFunction> kernels = new ArrayList<>();
    double meanLength = features.stream().mapToInt(Products::length).average().orElseThrow();
    for (int feature = 0; feature < features.size(); feature++) {
      int count = features.get(feature).count();
      double total = Arrays.stream(Matrix.of(features.get(feature).squares()).data()).sum();
      double meanSquare = total > 0 ? total / count : 1;
      // With equal scales a short part, being the noisier, would count for too much.
      double scale = Math.sqrt(features.get(feature).length() / meanLength);
      kernels.add(new KernelFunction(feature, 0, (float) (scale / meanSquare)));
      // The vectors are centred, so this is their mean squared distance from each other.
      double spread = 2 * meanSquare * count / Math.max(count - 1, 1);
      for (double sharpness : SHARPNESS) {
        kernels.add(
            new KernelFunction(
                feature, (float) (sharpness / spread), (float) (-scale / Math.expm1(-sharpness))));
      }
    }
    return kernels;
  }

  private static Array mix(List<Array> grams, double[] weights) {
    Array mixture = Array.zeros(grams.get(0).shape());
    float[] sums = mixture.data();
    for (int k = 0; k < weights.length; k++) {
      float weight = (float) weights[k];
      float[] gram = grams.get(k).data();
      for (int i = 0; i < sums.length; i++) {
        sums[i] += weight * gram[i];
      }
    }
    return mixture;
  }

  private static double[] reweigh(
      Engine engine, List<Array> grams, double[] weights, Array coefficients) {
    double[] next = new double[weights.length];
    Arrays.setAll(
        next, k -> Math.sqrt(weights[k] * Math.max(energy(engine, grams.get(k), coefficients), 0)));
    double sum = Arrays.stream(next).sum();
    return sum > 0 ? Arrays.stream(next).map(weight -> weight / sum).toArray() : weights;
  }

  /** Returns the sum of αᵀKα over the columns α. */
  private static double energy(Engine engine, Array gram, Array coefficients) {
    try (Scope scope = engine.newScope()) {
      float[] product =
          scope
              .apply(MatMul.PLAIN.exactly(), scope.upload(gram), scope.upload(coefficients))
              .read(0)
              .data();
      return IntStream.range(0, product.length)
          .mapToDouble(i -> (double) product[i] * coefficients.data()[i])
          .sum();
    }
  }
}
