package dev.ventral.internal.fit;

import java.util.Collection;

/** Summaries of accuracies. */
public final class Scorer {
  private Scorer() {}

  /** Returns the mean. */
  public static double mean(Collection<Double> values) {
    return values.stream().mapToDouble(Double::doubleValue).average().orElseThrow();
  }

  /** Returns the sample standard deviation; 0 for one value. */
  public static double deviation(Collection<Double> values) {
    double mean = mean(values);
    double squares = values.stream().mapToDouble(value -> (value - mean) * (value - mean)).sum();
    return values.size() < 2 ? 0 : Math.sqrt(squares / (values.size() - 1));
  }
}
