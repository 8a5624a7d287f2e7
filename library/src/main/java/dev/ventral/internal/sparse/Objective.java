package dev.ventral.internal.sparse;

import dev.ventral.engine.Array;
import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.Omp;
import dev.ventral.engine.op.Window;

/**
 * What a dictionary is learned for: relative squared error + incoherence × mutual coherence.
 *
 * <p>Codes that stop at a bound on the residual all have about the same error, and it is their
 * length that a better dictionary lowers. Each atom that they use then has a cost as well.
 *
 * @param floor the energy below which a sample is not coded
 * @param tolerance as in {@link Omp}
 * @param maxError as in {@link Omp}
 */
public record Objective(
    int sparsity, double incoherence, float floor, float tolerance, float maxError) {
  /** Makes the objective of codes that stop only at their sparsity. */
  public Objective(int sparsity, double incoherence, float floor) {
    this(sparsity, incoherence, floor, 0, 0);
  }

  /** Returns the operation that codes samples with these atoms. */
  public Omp coding(Array atoms) {
    return new Omp(atoms, Window.POINT, Conditioning.NONE, sparsity, tolerance, floor, maxError);
  }

  /** Returns λ, the weight of Σ|dᵢᵀdⱼ| beside the summed squared error. */
  double penalty(double energy, int atoms) {
    return atoms < 2 ? 0 : incoherence * energy / ((double) atoms * (atoms - 1));
  }

  boolean boundsResidual() {
    return tolerance > 0 || maxError > 0;
  }

  /**
   * Returns the cost of an atom more in every code, as a share of the samples' energy. It is what
   * the best of so many atoms would explain of a residual that is white noise at the bound.
   */
  double atomCost(SampleRows samples, int atoms) {
    double absolute = (double) maxError * maxError * samples.count() / samples.energy();
    double bound = Math.max(absolute, (double) tolerance * tolerance);
    return bound * Math.min(1, 2 * Math.log(atoms) / samples.length());
  }
}
