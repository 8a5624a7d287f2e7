package dev.ventral.engine.conformance;

import dev.ventral.engine.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** A float64 least-squares fit of a signal by Gram-Schmidt, which shares no step with batch OMP. */
final class Fit {
  private final Array atoms;
  private final double[] residual;
  private final List<double[]> basis = new ArrayList<>();

  Fit(Array atoms, double[] signal) {
    this.atoms = atoms;
    this.residual = signal.clone();
  }

  void add(int atom) {
    double[] direction = widened(atoms.row(atom));
    for (double[] earlier : basis) {
      subtract(direction, dot(direction, earlier), earlier);
    }
    double length = norm(direction);
    Arrays.setAll(direction, i -> direction[i] / length);
    basis.add(direction);
    subtract(residual, dot(residual, direction), direction);
  }

  double[] residual() {
    return residual;
  }

  /** Returns the magnitude of an atom's inner product with the residual. */
  double correlation(int atom) {
    return Math.abs(dot(widened(atoms.row(atom)), residual));
  }

  double strongestCorrelation() {
    return IntStream.range(0, atoms.shape().rows()).mapToDouble(this::correlation).max().orElse(0);
  }

  /** Returns what a code leaves of a signal. */
  static double[] residual(Array atoms, double[] signal, float[] code) {
    double[] residual = signal.clone();
    support(code).forEach(atom -> subtract(residual, code[atom], widened(atoms.row(atom))));
    return residual;
  }

  static List<Integer> support(float[] code) {
    return IntStream.range(0, code.length).filter(atom -> code[atom] != 0).boxed().toList();
  }

  static double[] widened(float[] values) {
    double[] widened = new double[values.length];
    for (int i = 0; i < values.length; i++) {
      widened[i] = values[i];
    }
    return widened;
  }

  static double dot(double[] x, double[] y) {
    double sum = 0;
    for (int i = 0; i < x.length; i++) {
      sum += x[i] * y[i];
    }
    return sum;
  }

  static double norm(double[] x) {
    return Math.sqrt(dot(x, x));
  }

  static double distance(double[] x, double[] y) {
    double[] difference = x.clone();
    subtract(difference, 1, y);
    return norm(difference);
  }

  private static void subtract(double[] from, double weight, double[] vector) {
    for (int i = 0; i < from.length; i++) {
      from[i] -= weight * vector[i];
    }
  }
}
