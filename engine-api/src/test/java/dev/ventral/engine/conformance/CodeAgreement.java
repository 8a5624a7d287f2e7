package dev.ventral.engine.conformance;

import dev.ventral.engine.Array;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Op;
import dev.ventral.engine.op.Gather;
import dev.ventral.engine.op.Omp;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;

/**
 * Compares sparse codes. Rounding may flip a near-tie, so a code that uses other atoms than {@code
 * reference} passes only if a float64 replay finds each of its choices as good as the best.
 *
 * @param strict whether the atoms must be those of {@code reference} all the same
 */
record CodeAgreement(Omp op, boolean strict) implements Agreement {
  /** The error of a float32 correlation, as a share of the signal's norm. */
  private static final double CORRELATION_ERROR = 5e-5;

  /** The error of a reconstruction or squared residual, likewise. */
  private static final double FIT_ERROR = 5e-4;

  /** What centring pixels near 1 in float32 adds to both. */
  private static final double CENTRING_ERROR = 2e-6;

  @Override
  public void check(List<HostArray> inputs, List<Array> expected, List<Array> actual) {
    Op gather = new Gather(op.window(), op.conditioning());
    Array signals = Runs.item(Runs.reference(), gather, inputs.get(0)).get(0);
    for (int row = 0; row < signals.shape().rows(); row++) {
      try {
        checkSignal(
            Fit.widened(signals.row(row)),
            expected.get(0).row(row),
            actual.get(0).row(row),
            actual.get(1).data()[row]);
      } catch (AssertionError failure) {
        throw new AssertionError("signal " + row + ": " + failure.getMessage(), failure);
      }
    }
  }

  private void checkSignal(double[] signal, float[] expected, float[] code, float squaredResidual) {
    double norm = Fit.norm(signal);
    List<Integer> support = Fit.support(code);
    List<Integer> wanted = Fit.support(expected);
    double noise = op.conditioning().centred() ? CENTRING_ERROR : 0;
    if (!support.equals(wanted)) {
      require(
          !strict && !wanted.isEmpty(), () -> "uses atoms %s, not %s".formatted(support, wanted));
      replay(signal, support, CORRELATION_ERROR * norm + noise);
    }
    if (!Double.isFinite(norm)) {
      return;
    }
    Fit best = new Fit(op.atoms(), signal);
    support.forEach(best::add);
    double[] residual = Fit.residual(op.atoms(), signal, code);
    double distance = Fit.distance(residual, best.residual());
    require(
        distance <= FIT_ERROR * norm + 10 * noise,
        () -> "lies %s from the least-squares fit, at norm %s".formatted(distance, norm));
    double squared = Fit.dot(best.residual(), best.residual());
    require(
        squaredResidual >= 0
            && Math.abs(squaredResidual - squared) <= FIT_ERROR * norm * norm + noise,
        () -> "has squared residual %s, not %s".formatted(squaredResidual, squared));
  }

  private void replay(double[] signal, List<Integer> support, double slack) {
    require(support.size() <= op.sparsity(), () -> "uses too many atoms: " + support);
    double norm = Fit.norm(signal);
    double closeEnough = Math.max(op.tolerance() * norm, op.maxError());
    Fit fit = new Fit(op.atoms(), signal);
    List<Integer> left = new ArrayList<>(support);
    while (!left.isEmpty()) {
      Integer next = Collections.max(left, Comparator.comparingDouble(fit::correlation));
      require(
          fit.correlation(next) >= fit.strongestCorrelation() - slack
              && Fit.norm(fit.residual()) >= closeEnough - slack,
          () -> "atom %d of %s is not a greedy choice".formatted(next, support));
      fit.add(next);
      left.remove(next);
    }
    double negligible = Math.sqrt(Omp.NEGLIGIBLE * norm * norm + op.floor());
    require(
        support.size() == op.sparsity()
            || fit.strongestCorrelation() <= negligible + slack
            || Fit.norm(fit.residual()) <= closeEnough + slack,
        () -> "stops early, at atoms " + support);
  }

  private static void require(boolean holds, Supplier<String> fault) {
    if (!holds) {
      throw new AssertionError(fault.get());
    }
  }
}
