package dev.ventral.internal.cpu.coding;

import dev.ventral.engine.op.Omp;

/** When the pursuit of a signal ends, given its energy before conditioning. */
final class Stopping {
  /** The threshold of a signal that takes no more atoms. */
  static final float STOPPED = Float.POSITIVE_INFINITY;

  /** A share of the energy below this is lost in float32 rounding, so it cannot end a pursuit. */
  private static final float LEAST_SHARE = 1e-6f;

  private Stopping() {}

  /** Returns the correlation that an atom must exceed. A flat or non-finite signal is stopped. */
  static float threshold(Omp op, double energy, double divisor) {
    double negligible = Omp.NEGLIGIBLE * energy + op.floor() * divisor * divisor;
    return energy > negligible ? (float) Math.sqrt(negligible) : STOPPED;
  }

  /** Returns the unexplained share of the energy at or below which the pursuit ends. */
  static float share(Omp op, double energy, double divisor) {
    double share = op.tolerance() * op.tolerance();
    if (op.maxError() > 0) {
      double bound = op.maxError() * divisor;
      share = Math.max(share, bound * bound / energy);
    }
    return share >= LEAST_SHARE ? (float) share : Float.NEGATIVE_INFINITY;
  }
}
