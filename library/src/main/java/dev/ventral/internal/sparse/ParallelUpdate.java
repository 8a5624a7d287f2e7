package dev.ventral.internal.sparse;

import dev.ventral.engine.Scope;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Binary;
import dev.ventral.engine.op.MatMul;
import dev.ventral.engine.op.Normalize;
import dev.ventral.engine.op.Reduce;
import dev.ventral.engine.op.Reduction;
import dev.ventral.engine.op.Scalar;
import dev.ventral.engine.op.Unary;
import java.util.function.Function;

/**
 * Moves all atoms at once, by projected gradient steps with the codes X held fixed.
 *
 * <p>With A = XᵀX, B = XᵀY and S = sign(DDᵀ), the descent direction is Γ = B − (A + λS)D. Atom m
 * moves along the part of Γ tangent to the sphere, divided by cₘ = Σⱼ |Aₘⱼ| √(Aₘₘ / Aⱼⱼ) + λM, a
 * bound on the curvature. A sweep is two matrix products, and never reads the samples.
 */
final class ParallelUpdate implements AtomUpdate {
  private static final double SMALLEST_DIAGONAL = 1e-20;

  @Override
  public Tensor improve(AtomSet start, CodingPass pass, double penalty) {
    // Sweeps of large dictionaries rival the coding in cost, and few are needed.
    int sweeps = start.count() > 512 ? 4 : 10;
    try (Tensor curvatures = curvatures(pass, penalty * start.count())) {
      Tensor atoms = sweep(pass, start.atoms(), work -> start.gram(), curvatures, penalty);
      for (int sweep = 1; sweep < sweeps; sweep++) {
        try (Tensor previous = atoms) {
          atoms =
              sweep(
                  pass,
                  previous,
                  work -> work.apply(MatMul.ROWS_BY_ROWS, previous, previous),
                  curvatures,
                  penalty);
        }
      }
      return atoms;
    }
  }

  /** Moves the atoms once. Their Gram matrix is asked for only if there is a penalty. */
  private static Tensor sweep(
      CodingPass pass,
      Tensor atoms,
      Function<Workspace, Tensor> gram,
      Tensor curvatures,
      double penalty) {
    Scope scope = pass.scope();
    Tensor move;
    try (Workspace work = new Workspace(scope)) {
      Tensor coupling = pass.codeProducts();
      if (penalty > 0) {
        // The diagonal of S pushes each atom along itself, which the tangent step discards.
        Tensor signs = work.apply(Unary.SIGN, gram.apply(work));
        coupling =
            work.apply(Binary.ADD, coupling, work.apply(Binary.MULTIPLY.with(penalty), signs));
      }
      Tensor descent =
          work.apply(
              Binary.SUBTRACT, pass.signalProducts(), work.apply(MatMul.PLAIN, coupling, atoms));
      move = scope.apply(Binary.DIVIDE, descent, curvatures);
    }
    try (move) {
      return step(scope, atoms, move);
    }
  }

  /** Returns unit(d + g − (gᵀd)d), where g is an atom's move. */
  private static Tensor step(Scope scope, Tensor atoms, Tensor move) {
    try (Workspace work = new Workspace(scope)) {
      Tensor kept;
      try (Tensor products = scope.apply(Binary.MULTIPLY, move, atoms)) {
        Tensor radial = work.apply(new Reduce(Reduction.SUM, Reduce.Axis.COLUMNS), products);
        kept = work.apply(Binary.ADD.with(1), work.apply(Binary.MULTIPLY.with(-1), radial));
      }
      return scope.apply(
          new Normalize(), work.apply(Binary.ADD, work.apply(Binary.MULTIPLY, atoms, kept), move));
    }
  }

  /** Returns c, {@code [m, 1]}, given λM. */
  private static Tensor curvatures(CodingPass pass, double penalties) {
    try (Workspace work = new Workspace(pass.scope())) {
      Scalar floored = Binary.MAX.with(SMALLEST_DIAGONAL);
      Tensor diagonal = work.apply(floored, work.hold(pass.squaredCoefficients()));
      Tensor roots = work.apply(Unary.SQRT, diagonal);
      Tensor sums =
          work.apply(
              MatMul.PLAIN,
              work.apply(Unary.ABS, pass.codeProducts()),
              work.apply(Binary.DIVIDE, roots, diagonal));
      return pass.scope()
          .apply(
              Binary.ADD.with(penalties),
              work.apply(floored, work.apply(Binary.MULTIPLY, sums, roots)));
    }
  }
}
