package dev.ventral.internal.classify;

import dev.ventral.engine.Array;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A weighted kernel on one feature: weight · ⟨x, y⟩ if γ is 0, and otherwise weight · exp(−γ‖x −
 * y‖²).
 */
record KernelFunction(int feature, float gamma, float weight) {
  static final KernelFunction LINEAR = new KernelFunction(0, 0, 1);

  /** Returns kernels as the rows of an array that a model can keep. */
  static Array pack(List<KernelFunction> kernels) {
    return Array.ofRows(
        kernels.stream()
            .map(k -> new float[] {(float) k.feature, k.gamma, k.weight})
            .toArray(float[][]::new));
  }

  static List<KernelFunction> unpack(Array rows) {
    return IntStream.range(0, rows.shape().rows())
        .mapToObj(
            row -> new KernelFunction((int) rows.get(row, 0), rows.get(row, 1), rows.get(row, 2)))
        .toList();
  }

  KernelFunction scaled(double factor) {
    return new KernelFunction(feature, gamma, (float) (weight * factor));
  }

  /** Returns the kernel's values among the training vectors. */
  Array gram(List<Products> features) {
    Products products = features.get(feature);
    Array gram = Array.zeros(products.dots().shape());
    addTo(gram, products, products.squares().data());
    return gram;
  }

  /** Adds the kernel's values between some vectors and the training vectors to a matrix. */
  void addTo(Array sum, Products products, float[] trainingSquares) {
    float[] dots = products.dots().data();
    float[] sums = sum.data();
    int at = 0;
    for (double square : products.squares().data()) {
      for (float other : trainingSquares) {
        double value =
            gamma == 0 ? dots[at] : Math.exp(-gamma * Math.max(square + other - 2.0 * dots[at], 0));
        sums[at++] += (float) (weight * value);
      }
    }
  }
}
