package dev.ventral.engine.conformance;

import dev.ventral.engine.Array;
import dev.ventral.engine.op.FisherVector;
import dev.ventral.engine.op.GaussianMixture;
import dev.ventral.engine.op.MixtureMoments;
import java.util.ArrayList;
import java.util.List;

/** Cases of Gaussian mixtures: their moments, and Fisher vectors. */
final class FisherCases {
  /** A share errs by as much as its logarithm, which is a difference of terms of up to 100. */
  private static final Agreement SHARED = Agreement.withinLargest(1e-4);

  /** A root magnifies the error of a sum that is near zero, so the signed squares are compared. */
  private static final Agreement ROOTED =
      (inputs, expected, actual) ->
          SHARED.check(inputs, signedSquares(expected.get(0)), signedSquares(actual.get(0)));

  private final Inputs inputs = new Inputs(11);
  private final List<Case> cases = new ArrayList<>();

  private FisherCases() {}

  static List<Case> all() {
    FisherCases all = new FisherCases();
    all.moments();
    all.vectors();
    all.distantGaussians();
    return all.cases;
  }

  private void moments() {
    for (int[] size : new int[][] {{1, 1}, {17, 7}, {81, 3}, {130, 65}}) {
      int length = size[1];
      Case points =
          new Case(
                  "%d Gaussians of %d".formatted(size[0], length),
                  new MixtureMoments(mixture(size[0], length, 1)),
                  SHARED)
              .item(inputs.gaussian(33, length), inputs.gaussian(3, 4, length))
              .item(inputs.gaussian(0, length), inputs.gaussian(0, length))
              .item(inputs.gaussian(1, length), inputs.scattered(0.3, 129, length));
      cases.add(size[0] == 17 ? points.stressed() : points);
    }
    cases.add(
        new Case("many points", new MixtureMoments(mixture(5, 2, 1)), SHARED)
            .items(inputs.gaussian(2100, 2), inputs.gaussian(257, 2)));
  }

  private void vectors() {
    for (int[] size :
        new int[][] {{1, 1, 1}, {9, 5, 17}, {83, 14, 128}, {131, 3, 6}, {3, 129, 9}}) {
      int channels = size[2];
      FisherVector op =
          new FisherVector(
              inputs.unitRows(size[1], channels), 2, mixture(size[0], size[1] + 2, 2.5), 2.8);
      Case maps =
          new Case("%d Gaussians, %d axes of %d".formatted(size[0], size[1], channels), op, ROOTED)
              .item(inputs.gaussian(9, 15, channels), inputs.scattered(0.2, 2, 3, channels))
              .item(inputs.gaussian(0, 4, channels), inputs.gaussian(3, 0, channels))
              .item(inputs.gaussian(0, 0, channels), inputs.gaussian(1, 1, channels));
      cases.add(size[0] == 9 ? maps.stressed() : maps);
    }
  }

  /** Densities that underflow must give neither NaN nor a pull. */
  private void distantGaussians() {
    GaussianMixture near = mixture(6, 5, 1);
    float[] means = near.means().data();
    GaussianMixture mixture =
        new GaussianMixture(
            near.weights(),
            Inputs.filled(index -> means[index] + (index < 10 ? 30 : 0), 6, 5),
            near.variances(),
            1);
    cases.add(
        new Case(
                "distant Gaussians", new FisherVector(inputs.unitRows(3, 8), 0, mixture, 1), ROOTED)
            .items(inputs.uniform(5, 7, 8), Inputs.filled(index -> 0, 4, 4, 8)));
    cases.add(
        new Case("distant points", new MixtureMoments(near), SHARED)
            .items(Inputs.scaled(inputs.gaussian(40, 5), 100)));
  }

  /** Gaussians that overlap at any length, so that several share each point. */
  private GaussianMixture mixture(int components, int length, double temperature) {
    float[] weights = inputs.uniform(components).data();
    float[] widths = inputs.uniform(components, length).data();
    return new GaussianMixture(
        Inputs.filled(index -> 0.1 + weights[index], components, 1),
        Inputs.scaled(inputs.gaussian(components, length), 1.5 / Math.sqrt(length)),
        Inputs.filled(index -> 0.6 + widths[index], components, length),
        temperature);
  }

  private static List<Array> signedSquares(Array roots) {
    float[] values = roots.data();
    return List.of(
        Inputs.filled(index -> values[index] * Math.abs(values[index]), roots.shape().extents()));
  }
}
