package dev.ventral.sparse;

import dev.ventral.engine.Array;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Orthogonal matching pursuit in float64, by deflating the signal and every atom at each step. */
final class TextbookOmp {
  private TextbookOmp() {}

  /** Returns the atoms, in rising order, that bring a signal within a bound. They must be unit. */
  static List<Integer> support(Array atoms, float[] signal, int sparsity, double bound) {
    double[][] left =
        IntStream.range(0, atoms.shape().rows())
            .mapToObj(atom -> widened(atoms.row(atom)))
            .toArray(double[][]::new);
    double[][] whole = left.clone();
    double[] residual = widened(signal);
    List<Integer> support = new ArrayList<>();
    while (support.size() < sparsity && Math.sqrt(dot(residual, residual)) > bound) {
      double[] current = residual;
      int best =
          IntStream.range(0, whole.length)
              .boxed()
              .max(Comparator.comparingDouble(atom -> Math.abs(dot(whole[atom], current))))
              .orElseThrow();
      support.add(best);
      double[] axis = left[best];
      residual = without(axis, residual);
      for (int atom = 0; atom < left.length; atom++) {
        left[atom] = without(axis, left[atom]);
      }
    }
    return support.stream().sorted().toList();
  }

  /** Returns the norm of what a code leaves of a signal. */
  static double residual(Array atoms, float[] signal, float[] code) {
    double[] residual = widened(signal);
    for (int atom = 0; atom < code.length; atom++) {
      for (int i = 0; i < residual.length; i++) {
        residual[i] -= (double) code[atom] * atoms.get(atom, i);
      }
    }
    return Math.sqrt(dot(residual, residual));
  }

  static double norm(float[] signal) {
    return Math.sqrt(dot(widened(signal), widened(signal)));
  }

  private static double[] without(double[] axis, double[] x) {
    double along = dot(axis, x) / dot(axis, axis);
    return IntStream.range(0, x.length).mapToDouble(i -> x[i] - along * axis[i]).toArray();
  }

  private static double[] widened(float[] x) {
    return IntStream.range(0, x.length).mapToDouble(i -> x[i]).toArray();
  }

  private static double dot(double[] x, double[] y) {
    double sum = 0;
    for (int i = 0; i < x.length; i++) {
      sum += x[i] * y[i];
    }
    return sum;
  }
}
