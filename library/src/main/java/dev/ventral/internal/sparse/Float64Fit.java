package dev.ventral.internal.sparse;

import java.util.ArrayList;
import java.util.List;

/**
 * The least-squares fit of one signal, which grows by an atom at a time.
 *
 * <p>Unlike the engines, it orthogonalises the atoms themselves and forms the residual. That is
 * slower than working from their Gram matrix, but does not square the condition number.
 */
public final class Float64Fit {
  /** An atom this close to the span of the others would lose its gain to float32 coefficients. */
  private static final double DEPENDENT = 1e-6;

  private final Float64Atoms atoms;
  private final double[] residual;
  private final List<Step> steps = new ArrayList<>();

  /** One atom's part in the QR factors. */
  private static final class Step {
    final int atom;

    /** The unit vector that the atom adds to the span. */
    final double[] axis;

    /** The atom's direction along each axis so far, its own last. */
    final double[] coordinates;

    /** The signal along the axis. */
    final double projection;

    Step(int atom, double[] axis, double[] coordinates, double projection) {
      this.atom = atom;
      this.axis = axis;
      this.coordinates = coordinates;
      this.projection = projection;
    }
  }

  /** Starts with no atom, and takes over the signal. */
  public Float64Fit(Float64Atoms atoms, double[] signal) {
    this.atoms = atoms;
    this.residual = signal;
  }

  /** Returns the length of a vector. */
  public static double norm(double[] vector) {
    return Math.sqrt(dot(vector, vector));
  }

  /** Returns the length of what the atoms leave unexplained. */
  public double residualNorm() {
    return norm(residual);
  }

  /** Returns the number of atoms taken. */
  public int size() {
    return steps.size();
  }

  /** Takes a step of orthogonal matching pursuit, as {@link #add(int, double)} allows. */
  public boolean addStrongest(double leastGain) {
    return add(atoms.strongest(residual), leastGain);
  }

  /**
   * Takes an atom, unless it depends on those taken or explains a part of the signal no longer than
   * {@code leastGain}. Returns whether it was taken.
   */
  public boolean add(int atom, double leastGain) {
    double[] axis = atoms.direction(atom);
    double[] coordinates = new double[steps.size() + 1];
    // The second pass removes what cancellation left behind in the first.
    for (int pass = 0; pass < 2; pass++) {
      for (int i = 0; i < steps.size(); i++) {
        double along = dot(steps.get(i).axis, axis);
        coordinates[i] += along;
        add(axis, -along, steps.get(i).axis);
      }
    }
    double distance = norm(axis);
    double projection = dot(axis, residual) / distance;
    if (distance <= DEPENDENT || Math.abs(projection) <= leastGain) {
      return false;
    }
    for (int i = 0; i < axis.length; i++) {
      axis[i] /= distance;
    }
    coordinates[steps.size()] = distance;
    add(residual, -projection, axis);
    steps.add(new Step(atom, axis, coordinates, projection));
    return true;
  }

  /** Returns the atoms in the order in which they were taken. */
  public int[] atoms() {
    return steps.stream().mapToInt(step -> step.atom).toArray();
  }

  /** Returns the coefficient of each atom at its own length, rounded. */
  public float[] weights() {
    double[] left = steps.stream().mapToDouble(step -> step.projection).toArray();
    float[] weights = new float[left.length];
    for (int k = left.length - 1; k >= 0; k--) {
      Step step = steps.get(k);
      double weight = left[k] / step.coordinates[k];
      weights[k] = (float) (weight / atoms.norm(step.atom));
      for (int i = 0; i < k; i++) {
        left[i] -= weight * step.coordinates[i];
      }
    }
    return weights;
  }

  static void add(double[] sum, double factor, double[] x) {
    for (int i = 0; i < sum.length; i++) {
      sum[i] += factor * x[i];
    }
  }

  /** Returns the inner product of two vectors. */
  public static double dot(double[] x, double[] y) {
    double sum = 0;
    for (int i = 0; i < x.length; i++) {
      sum += x[i] * y[i];
    }
    return sum;
  }
}
