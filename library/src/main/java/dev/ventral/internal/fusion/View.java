package dev.ventral.internal.fusion;

import dev.ventral.engine.Array;
import dev.ventral.internal.linalg.Matrix;
import java.util.Arrays;
import java.util.stream.IntStream;

/** One feature under a template: Z, with centred columns and rows of unit mean squared norm. */
final class View {
  private final Array standardised;
  private final Template template;
  private final Matrix z;
  private final double[] means;
  private final double norm;

  View(Array standardised, Template template) {
    this.standardised = standardised;
    this.template = template;
    int rows = standardised.shape().rows();
    int columns = standardised.shape().columns();
    z = Matrix.zeros(rows, columns);
    double[] values = z.data();
    Arrays.setAll(values, at -> template.at(standardised.data()[at]));
    // Averaging differences from the first row leaves a constant column at exactly 0.
    means = z.row(0);
    for (int row = 1; row < rows; row++) {
      for (int column = 0; column < columns; column++) {
        means[column] += (values[row * columns + column] - values[column]) / rows;
      }
    }
    double energy = 0;
    for (int row = 0; row < rows; row++) {
      for (int column = 0; column < columns; column++) {
        double centred = values[row * columns + column] - means[column];
        values[row * columns + column] = centred;
        energy += centred * centred;
      }
    }
    norm = energy > 0 ? Math.sqrt(energy / rows) : 1;
    for (int at = 0; at < values.length; at++) {
      values[at] /= norm;
    }
  }

  Matrix z() {
    return z;
  }

  /**
   * Returns the correlation's derivatives by the template's mean and by its deviation's logarithm.
   *
   * @param variate this view's canonical variate p
   * @param residual the other's variate less ρ p
   * @param direction the weights w for which p = Z w
   */
  double[] gradient(double[] variate, double[] residual, double[] direction) {
    int rows = z.rows();
    int columns = z.columns();
    // The derivative by Z is residual · wᵀ, less the part along Z that rescaling undoes.
    double along =
        IntStream.range(0, rows).mapToDouble(row -> residual[row] * variate[row]).sum() / rows;
    double byMean = 0;
    double byLogDeviation = 0;
    for (int row = 0; row < rows; row++) {
      for (int column = 0; column < columns; column++) {
        double value = z.get(row, column);
        double t = template.argument(standardised.data()[row * columns + column]);
        double slope =
            (residual[row] * direction[column] - along * value)
                * (value + means[column] / norm)
                * t;
        byMean += slope;
        byLogDeviation += slope * t;
      }
    }
    return new double[] {byMean / template.deviation(), byLogDeviation};
  }
}
