package dev.ventral.sparse;

import dev.ventral.engine.op.Omp;
import java.util.OptionalInt;

/**
 * When a sparse code is finished: at a number of atoms, at a small enough residual, or at whichever
 * of them comes first. Immutable.
 *
 * @param sparsity the most atoms in a code; empty for as many as it takes
 * @param tolerance a code is finished once ‖residual‖ ≤ tolerance × ‖signal‖; 0 for never
 * @param maxError a code is finished once ‖residual‖ ≤ maxError; 0 for never
 */
public record StoppingRule(OptionalInt sparsity, double tolerance, double maxError) {
  /** Checks each limit, and that there is one. */
  public StoppingRule {
    if (sparsity.orElse(1) < 1) {
      throw new IllegalArgumentException(
          "sparsity %d leaves no room for an atom; choose 1 or more"
              .formatted(sparsity.getAsInt()));
    }
    if (!(tolerance >= 0 && tolerance <= 1)) {
      throw new IllegalArgumentException(
          "tolerance %s is not a share of a signal's norm; choose 0 to 1".formatted(tolerance));
    }
    if (!(maxError >= 0 && Double.isFinite(maxError))) {
      throw new IllegalArgumentException(
          "max error %s is not the norm of a residual; choose a positive number"
              .formatted(maxError));
    }
    if (sparsity.isEmpty() && tolerance == 0 && maxError == 0) {
      throw new IllegalArgumentException(
          "nothing would end a code; give a sparsity, or a max error above 0");
    }
  }

  /** Returns the rule that ends a code at this many atoms. */
  public static StoppingRule ofSparsity(int sparsity) {
    return new StoppingRule(OptionalInt.of(sparsity), 0, 0);
  }

  /**
   * Returns the rule that adds atoms until the residual has at most this norm. A signal that is
   * already within it gets an empty code.
   */
  public static StoppingRule ofMaxError(double maxError) {
    return new StoppingRule(OptionalInt.empty(), 0, maxError);
  }

  /** Also ends a code at this many atoms. */
  public StoppingRule withSparsity(int sparsity) {
    return new StoppingRule(OptionalInt.of(sparsity), tolerance, maxError);
  }

  /** Also ends a code once its residual is at most this share of the signal's norm. */
  public StoppingRule withTolerance(double tolerance) {
    return new StoppingRule(sparsity, tolerance, maxError);
  }

  /** Also ends a code once its residual has at most this norm. */
  public StoppingRule withMaxError(double maxError) {
    return new StoppingRule(sparsity, tolerance, maxError);
  }

  boolean boundsResidual() {
    return tolerance > 0 || maxError > 0;
  }

  /** Returns the most atoms that an engine puts in a code. */
  int engineSparsity(int atoms, int length) {
    return sparsity.orElse(Math.min(Omp.MAX_SPARSITY, Math.min(atoms, length)));
  }
}
