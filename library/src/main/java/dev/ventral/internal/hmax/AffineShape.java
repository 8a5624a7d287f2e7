package dev.ventral.internal.hmax;

import java.util.Optional;
import java.util.stream.IntStream;

/** Finds the warp under which the gradients around a point are isotropic (Baumberg 2000). */
final class AffineShape {
  private static final int RADIUS = 9;
  private static final int SIDE = 2 * RADIUS + 1;
  private static final int ITERATIONS = 16;
  private static final double ISOTROPIC = 0.05;
  private static final double LONGEST = 6;
  private static final double[] WEIGHTS =
      IntStream.rangeClosed(-RADIUS, RADIUS)
          .mapToDouble(x -> Math.exp(-0.5 * Math.pow(x / 3.0, 2)))
          .toArray();

  private AffineShape() {}

  /** Returns a shape of determinant 1, unless it does not settle or grows too long. */
  static Optional<Region.Linear> at(Plane image, double x, double y, double spacing) {
    Region.Linear shape = Region.Linear.IDENTITY;
    boolean wasIsotropic = false;
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
      Region.Linear correction = inverseRoot(secondMoments(warp(image, x, y, spacing, shape)));
      // The moments were measured in the warped patch, so the correction acts before the warp.
      shape = shape.times(correction);
      double ratio = shape.axisRatio();
      if (Double.isNaN(ratio) || ratio > LONGEST) {
        break;
      }
      boolean isotropic = 1 - 1 / correction.axisRatio() < ISOTROPIC;
      if (isotropic && wasIsotropic) {
        return Optional.of(shape);
      }
      wasIsotropic = isotropic;
    }
    return Optional.empty();
  }

  private static double[] warp(
      Plane image, double x, double y, double spacing, Region.Linear shape) {
    double[] patch = new double[SIDE * SIDE];
    for (int row = 0; row < SIDE; row++) {
      for (int column = 0; column < SIDE; column++) {
        double u = spacing * (column - RADIUS);
        double v = spacing * (row - RADIUS);
        patch[row * SIDE + column] =
            image.sample(x + shape.xx() * u + shape.xy() * v, y + shape.yx() * u + shape.yy() * v);
      }
    }
    return patch;
  }

  private static Region.Linear secondMoments(double[] patch) {
    double xx = 0;
    double xy = 0;
    double yy = 0;
    for (int row = 1; row < SIDE - 1; row++) {
      for (int column = 1; column < SIDE - 1; column++) {
        int at = row * SIDE + column;
        double dx = patch[at + 1] - patch[at - 1];
        double dy = patch[at + SIDE] - patch[at - SIDE];
        double weight = WEIGHTS[row] * WEIGHTS[column];
        xx += weight * dx * dx;
        xy += weight * dx * dy;
        yy += weight * dy * dy;
      }
    }
    return new Region.Linear(xx, xy, xy, yy);
  }

  /** Returns Q^(−1/2) at determinant 1, which is a multiple of adj Q + √(det Q) I. */
  private static Region.Linear inverseRoot(Region.Linear q) {
    double root = Math.sqrt(q.determinant());
    double norm = Math.sqrt(root * (q.xx() + q.yy() + 2 * root));
    return new Region.Linear(
        (q.yy() + root) / norm, -q.xy() / norm, -q.xy() / norm, (q.xx() + root) / norm);
  }
}
