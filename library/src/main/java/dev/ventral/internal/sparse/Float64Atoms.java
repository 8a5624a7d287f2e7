package dev.ventral.internal.sparse;

import dev.ventral.engine.Array;
import org.jspecify.annotations.Nullable;

/** Atoms of any length, as float64 arithmetic on the host needs them. Thread-safe. */
public final class Float64Atoms {
  private final float[] values;
  private final int length;
  private final double[] norms;

  /** The unit atoms as columns, which most coding never needs. */
  private double @Nullable [][] transposed;

  /** Copies the atoms, which are rows. */
  public Float64Atoms(Array atoms) {
    this.values = atoms.data().clone();
    this.length = atoms.shape().columns();
    this.norms = Atoms.norms(atoms);
  }

  /** Returns an atom's length. */
  public double norm(int atom) {
    return norms[atom];
  }

  /** Takes a multiple of an atom from a vector. */
  public void subtract(double weight, int atom, double[] from) {
    for (int i = 0, at = atom * length; i < length; i++) {
      from[i] -= weight * values[at + i];
    }
  }

  /** Returns the first of the atoms whose direction is most correlated with a vector. */
  int strongest(double[] vector) {
    // Summed across the atoms, since the compiler does not vectorise a dot product.
    double[][] columns = transposed();
    double[] correlations = new double[norms.length];
    for (int i = 0; i < length; i++) {
      Float64Fit.add(correlations, vector[i], columns[i]);
    }
    int best = 0;
    for (int atom = 1; atom < correlations.length; atom++) {
      if (Math.abs(correlations[atom]) > Math.abs(correlations[best])) {
        best = atom;
      }
    }
    return best;
  }

  /** Returns an atom scaled to unit length; a zero atom stays zero. */
  double[] direction(int atom) {
    double[] direction = new double[length];
    subtract(norms[atom] == 0 ? 0 : -1 / norms[atom], atom, direction);
    return direction;
  }

  private synchronized double[][] transposed() {
    if (transposed == null) {
      transposed = new double[length][norms.length];
      for (int atom = 0; atom < norms.length; atom++) {
        double[] direction = direction(atom);
        for (int i = 0; i < length; i++) {
          transposed[i][atom] = direction[i];
        }
      }
    }
    return transposed;
  }
}
