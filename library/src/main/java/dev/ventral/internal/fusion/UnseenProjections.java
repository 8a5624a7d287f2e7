package dev.ventral.internal.fusion;

import dev.ventral.internal.layer.HostRows;
import dev.ventral.layer.Rows;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The principal components of the training images, shrunk to the size that new images have.
 *
 * <p>With more features than images, each image has a part that no other shares, and the components
 * take some of it in. Projecting the image onto the span of the others removes that part, and
 * multiplies a component of energy λ by 1 − r / λ, where r is the image's squared distance from
 * that span. Only the components that were kept are known, so the rest count as all of one energy.
 */
final class UnseenProjections implements Rows {
  private final Rows projections;

  /** Each component's 1 / λ, or 0 if it is blank. */
  private final double[] inverseEnergies;

  /** Each image's r. */
  private final double[] distances;

  /** Takes the components of all the training images, and the total variance of their features. */
  UnseenProjections(Rows projections, double variance) {
    this.projections = projections;
    int images = projections.count();
    double[] energies = new double[projections.length()];
    for (int image = 0; image < images; image++) {
      float[] row = HostRows.row(projections, image);
      Arrays.setAll(energies, i -> energies[i] + (double) row[i] * row[i]);
    }
    inverseEnergies = Arrays.stream(energies).map(e -> e > 0 ? 1 / e : 0).toArray();
    long dropped = images - 1 - Arrays.stream(energies).filter(e -> e > 0).count();
    double droppedEnergy =
        Math.max(
            (images * variance - Arrays.stream(energies).sum()) / Math.max(dropped, 1),
            RandomizedPca.SMALLEST_VARIANCE * energies[0]);
    double inverseDropped = dropped > 0 && droppedEnergy > 0 ? 1 / droppedEnergy : 0;
    distances =
        IntStream.range(0, images).mapToDouble(image -> distance(image, inverseDropped)).toArray();
  }

  @Override
  public int count() {
    return projections.count();
  }

  @Override
  public List<Integer> partLengths() {
    return projections.partLengths();
  }

  @Override
  public void read(int row, int column, int length, float[] into, int offset) {
    projections.read(row, column, length, into, offset);
    for (int i = 0; i < length; i++) {
      into[offset + i] *= (float) (1 - distances[row] * inverseEnergies[column + i]);
    }
  }

  /** Returns r, the reciprocal of the image's diagonal entry in the Gram matrix's pseudoinverse. */
  private double distance(int image, double inverseDropped) {
    float[] row = HostRows.row(projections, image);
    double droppedShare = 1 - 1.0 / count();
    double entry = 0;
    for (int i = 0; i < row.length; i++) {
      double share = (double) row[i] * row[i] * inverseEnergies[i];
      droppedShare -= share;
      entry += share * inverseEnergies[i];
    }
    entry += Math.max(droppedShare, 0) * inverseDropped;
    return entry > 0 ? 1 / entry : 0;
  }
}
