package dev.ventral.internal.sparse;

import dev.ventral.engine.Array;
import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.Omp;
import dev.ventral.engine.op.Window;

/**
 * What a dictionary is learned for: relative squared error + incoherence × mutual coherence.
 *
 * @param floor the energy below which a sample is not coded
 */
public record Objective(int sparsity, double incoherence, float floor) {
  /** Returns λ, the weight of Σ|dᵢᵀdⱼ| beside the summed squared error. */
  double penalty(double energy, int atoms) {
    return atoms < 2 ? 0 : incoherence * energy / ((double) atoms * (atoms - 1));
  }

  /** Returns the value that learning lowers. */
  double valueOf(LearnedAtoms.Step step) {
    return step.error() + incoherence * step.coherence();
  }

  /** Returns the operation that codes samples with these atoms. */
  public Omp coding(Array atoms) {
    return new Omp(atoms, Window.POINT, Conditioning.NONE, sparsity, 0, floor);
  }
}
