package dev.ventral.engine.op;

import dev.ventral.engine.Array;

/**
 * Even Gabor filters of one size (Serre, Wolf, Bileschi, Riesenhuber and Poggio 2007).
 *
 * <p>At angle θ, with x to the right and y downwards, u = x cos θ − y sin θ and v = x sin θ + y cos
 * θ. A filter is exp(−(u² + γ²v²) / 2σ²) cos(2πu / λ) within the circle that fits its square and 0
 * outside it, then given zero mean and unit norm.
 *
 * @param side odd, and at least 3
 * @param wavelength λ, in pixels
 * @param deviation σ, in pixels
 * @param aspect γ; below 1 the envelope is longer along the stripes
 */
public record Gabor(int side, double wavelength, double deviation, double aspect) {
  /** HMAX's rule for the wavelength is meant for sides up to 37, and fails from 167. */
  private static final int LARGEST_TUNED_SIDE = 101;

  /** Checks that the filters have a centre, a wave and an envelope. */
  public Gabor {
    Checks.require(
        side >= 3 && side % 2 == 1,
        () -> "a Gabor filter's side must be odd and at least 3, not " + side);
    Checks.require(
        wavelength > 0 && deviation > 0 && aspect > 0,
        () ->
            "a Gabor filter's wavelength, deviation and aspect must be positive, not %s, %s and %s"
                .formatted(wavelength, deviation, aspect));
  }

  /** Returns HMAX's tuning for a side: λ = 2 side / (4 − (side − 7) / 40), σ = 0.8 λ, γ = 0.3. */
  public static Gabor ofSide(int side) {
    Checks.require(
        side <= LARGEST_TUNED_SIDE,
        () ->
            "HMAX's tuning takes sides up to %d, not %d; give the wavelength and deviation"
                .formatted(LARGEST_TUNED_SIDE, side));
    double wavelength = 2 * side / (4 - 0.05 * ((side - 7) / 2.0));
    return new Gabor(side, wavelength, 0.8 * wavelength, 0.3);
  }

  /** Sets λ alone. */
  public Gabor withWavelength(double wavelength) {
    return new Gabor(side, wavelength, deviation, aspect);
  }

  /** Sets σ. */
  public Gabor withDeviation(double deviation) {
    return new Gabor(side, wavelength, deviation, aspect);
  }

  /** Sets γ. */
  public Gabor withAspect(double aspect) {
    return new Gabor(side, wavelength, deviation, aspect);
  }

  /**
   * Returns filters {@code [orientations, side, side]}. Angles rise evenly from 90°, whose stripes
   * are horizontal, so four are 90°, −45°, 0° and 45°.
   */
  public Array filters(int orientations) {
    return Filters.normalised(
        orientations,
        side,
        (orientation, x, y) -> {
          if (x * x + y * y > side * side / 4.0) {
            return 0;
          }
          double angle = Math.PI / 2 + Math.PI * orientation / orientations;
          double u = x * Math.cos(angle) - y * Math.sin(angle);
          double v = aspect * (x * Math.sin(angle) + y * Math.cos(angle));
          return Math.exp(-(u * u + v * v) / (2 * deviation * deviation))
              * Math.cos(2 * Math.PI * u / wavelength);
        });
  }
}
