package dev.ventral.internal.classify;

import dev.ventral.engine.Array;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Trained SVMs on a sum of kernels, which score any vectors given their {@link Products}. */
public final class KernelSvm {
  private final List<KernelFunction> kernels;
  private final List<Array> squares;
  private final DecisionFunction rule;

  /** Takes, for each feature, the squared norms of the vectors that the rule refers to. */
  KernelSvm(List<KernelFunction> kernels, List<Array> squares, DecisionFunction rule) {
    this.kernels = kernels;
    this.squares = squares;
    this.rule = rule;
  }

  static KernelSvm of(
      List<KernelFunction> kernels, List<Products> training, DecisionFunction rule) {
    return new KernelSvm(kernels, training.stream().map(Products::squares).toList(), rule);
  }

  /** Returns one score for each class, for each vector. The highest names its class. */
  public Stream<float[]> scores(List<Products> features) {
    Array values = kernelValues(features);
    return IntStream.range(0, values.shape().rows()).mapToObj(row -> rule.scores(values.row(row)));
  }

  /** Returns the summed kernel between each vector and each of those that the rule refers to. */
  Array kernelValues(List<Products> features) {
    List<Products> used = squares.size() == 1 ? List.of(Products.joined(features)) : features;
    Array values = Array.zeros(used.get(0).dots().shape());
    for (KernelFunction kernel : kernels) {
      kernel.addTo(values, used.get(kernel.feature()), squares.get(kernel.feature()).data());
    }
    return values;
  }

  List<KernelFunction> kernels() {
    return kernels;
  }

  DecisionFunction rule() {
    return rule;
  }
}
