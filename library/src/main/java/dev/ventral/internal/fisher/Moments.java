package dev.ventral.internal.fisher;

import dev.ventral.engine.Array;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Binary;
import dev.ventral.engine.op.Concat;
import dev.ventral.engine.op.MatMul;
import dev.ventral.engine.op.Reduce;
import dev.ventral.engine.op.Reduction;
import dev.ventral.engine.op.Unary;
import dev.ventral.internal.sparse.Workspace;
import java.util.Arrays;

/**
 * Sums over points x, weighted by each component's share q of the point.
 *
 * @param counts Σ q, {@code [components, 1]}
 * @param sums Σ q x, {@code [components, length]}
 * @param squares Σ q x², likewise
 */
record Moments(Tensor counts, Tensor sums, Tensor squares) {
  /** Keeps shares clear of subnormal numbers, on which processors are slow. */
  private static final double LEAST_EXPONENT = -50;

  /** Shares points among the components, given the plan of {@link Mixture#logDensities}. */
  static Moments of(Scope scope, Plan logDensities, Tensor points) {
    try (Workspace work = new Workspace(scope)) {
      Tensor squares = work.apply(Binary.MULTIPLY, points, points);
      Tensor ones = work.upload(points.shapes().stream().map(Moments::columnOfOnes).toList());
      Tensor logs = work.apply(logDensities, work.apply(new Concat(), points, squares, ones));
      Tensor belowLargest = work.apply(Binary.SUBTRACT, logs, along(work, Reduction.MAX, logs));
      Tensor densities =
          work.apply(Unary.EXP, work.apply(Binary.MAX.with(LEAST_EXPONENT), belowLargest));
      Tensor shares = work.apply(Binary.DIVIDE, densities, along(work, Reduction.SUM, densities));
      return new Moments(
          scope.apply(MatMul.COLUMNS_BY_COLUMNS, shares, ones),
          scope.apply(MatMul.COLUMNS_BY_COLUMNS, shares, points),
          scope.apply(MatMul.COLUMNS_BY_COLUMNS, shares, squares));
    }
  }

  /** Returns the moments of both sets of points, and frees those of each. */
  Moments plus(Scope scope, Moments other) {
    return new Moments(
        Workspace.accumulate(scope, counts, other.counts),
        Workspace.accumulate(scope, sums, other.sums),
        Workspace.accumulate(scope, squares, other.squares));
  }

  private static Array columnOfOnes(Shape points) {
    Array ones = Array.zeros(points.withColumns(1));
    Arrays.fill(ones.data(), 1);
    return ones;
  }

  private static Tensor along(Workspace work, Reduction reduction, Tensor values) {
    return work.apply(new Reduce(reduction, Reduce.Axis.COLUMNS), values);
  }
}
