package dev.ventral.engine.op;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import java.util.stream.IntStream;

/**
 * Gaussians with diagonal covariances, among which each point is shared.
 *
 * <p>A Gaussian's share q of a point is in proportion to its weighted density there, raised to the
 * power 1 / temperature. The shares of a point sum to 1.
 *
 * @param weights {@code [components, 1]}, all positive
 * @param means {@code [components, length]}
 * @param variances likewise, all positive
 * @param temperature 1 gives the posterior; above 1, more Gaussians share a point
 */
public record GaussianMixture(Array weights, Array means, Array variances, double temperature) {
  /**
   * No share is less than e to this power times the point's largest. That keeps shares clear of
   * subnormal numbers, on which processors are slow.
   */
  public static final float LEAST_EXPONENT = -50;

  /** Checks the shapes and signs. */
  public GaussianMixture {
    Checks.matrix("means", means);
    Checks.require(
        variances.shape().equals(means.shape())
            && weights.shape().equals(means.shape().withColumns(1)),
        () ->
            "means %s need variances of that shape and a column of weights, not %s and %s"
                .formatted(means.shape(), variances.shape(), weights.shape()));
    Checks.require(
        isPositive(weights) && isPositive(variances) && temperature > 0,
        () -> "a mixture's weights, variances and temperature must all be positive");
  }

  /** Returns the number of Gaussians. */
  public int components() {
    return means.shape().rows();
  }

  /** Returns the length of a point. */
  public int length() {
    return means.shape().columns();
  }

  /** Returns the length of a point's powers (x, x², 1). */
  public int powers() {
    return 2 * length() + 1;
  }

  /**
   * Returns rows {@code [components, powers]} whose inner products with a point's powers (x, x², 1)
   * are the logarithms of its shares, up to a constant.
   */
  public Array logShares() {
    Array rows = Array.zeros(Shape.of(components(), powers()));
    int length = length();
    for (int component = 0; component < components(); component++) {
      int at = component * powers();
      double constant = Math.log(weights.get(component, 0));
      for (int i = 0; i < length; i++) {
        double mean = means.get(component, i);
        double variance = variances.get(component, i);
        rows.data()[at + i] = (float) (mean / variance / temperature);
        rows.data()[at + length + i] = (float) (-0.5 / variance / temperature);
        constant -= (mean * mean / variance + Math.log(variance)) / 2;
      }
      rows.data()[at + 2 * length] = (float) (constant / temperature);
    }
    return rows;
  }

  private static boolean isPositive(Array array) {
    float[] values = array.data();
    return IntStream.range(0, values.length).allMatch(at -> values[at] > 0);
  }
}
