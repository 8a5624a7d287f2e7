package dev.ventral.engine.op;

import dev.ventral.engine.Op;
import dev.ventral.engine.Shape;
import java.util.List;

/**
 * Sums what a step of expectation-maximisation needs to know about points.
 *
 * <p>Takes one or more matrices of points x {@code [n, length]}, and gives {@code [components, 2 ×
 * length + 1]}: for each Gaussian Σ q x, Σ q x² and Σ q, where q is its share of x. With no points
 * these are zeros.
 */
public record MixtureMoments(GaussianMixture mixture) implements Op {
  @Override
  public List<Shape> outputShapes(List<Shape> inputs) {
    Checks.require(!inputs.isEmpty(), () -> "MixtureMoments takes at least one input");
    inputs.forEach(input -> Checks.windowsLike("means", mixture.means(), Window.POINT, input));
    return List.of(Shape.of(mixture.components(), mixture.powers()));
  }
}
