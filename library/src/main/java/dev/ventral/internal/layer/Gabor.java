package dev.ventral.internal.layer;

import dev.ventral.engine.Array;
import dev.ventral.internal.linalg.Matrix;
import dev.ventral.layer.Figure;
import java.util.Arrays;
import java.util.List;

/** The Gabor filters of HMAX (Serre, Wolf, Bileschi, Riesenhuber and Poggio 2007). */
public final class Gabor {
  /** A patch of this norm or less is black, and dividing by its norm would amplify noise. */
  public static final float BLACK = 1e-3f;

  private static final double ASPECT = 0.3;

  private Gabor() {}

  /**
   * Returns filters {@code [orientations, side, side]} of zero mean and unit norm, where side = 7 +
   * 2 · scale. Angles rise evenly from 90°, so four are 90°, −45°, 0° and 45°.
   */
  public static Array filters(int scale, int orientations) {
    int side = side(scale);
    double wavelength = 2 * side / (4 - 0.05 * scale);
    double deviation = 0.8 * wavelength;
    return bank(
        orientations,
        side,
        (orientation, x, y) -> {
          if (x * x + y * y > side * side / 4.0) {
            return 0;
          }
          double angle = Math.PI / 2 + Math.PI * orientation / orientations;
          double u = x * Math.cos(angle) - y * Math.sin(angle);
          double v = ASPECT * (x * Math.sin(angle) + y * Math.cos(angle));
          return Math.exp(-(u * u + v * v) / (2 * deviation * deviation))
              * Math.cos(2 * Math.PI * u / wavelength);
        });
  }

  /** Returns the side of a scale's filters. */
  public static int side(int scale) {
    return 7 + 2 * scale;
  }

  /** Samples filters {@code [count, side, side]}, and gives each zero mean and unit norm. */
  public static Array bank(int count, int side, Profile profile) {
    Matrix bank = Matrix.zeros(count, side * side);
    for (int index = 0; index < count; index++) {
      int filter = index;
      double[] taps = new double[side * side];
      Arrays.setAll(taps, tap -> profile.at(filter, tap % side - side / 2, tap / side - side / 2));
      double mean = Arrays.stream(taps).average().orElseThrow();
      double norm = Math.sqrt(Arrays.stream(taps).map(tap -> (tap - mean) * (tap - mean)).sum());
      for (int tap = 0; tap < taps.length; tap++) {
        bank.data()[filter * taps.length + tap] = (taps[tap] - mean) / norm;
      }
    }
    return bank.toArray().reshape(count, side, side);
  }

  /** The value of each filter at a column offset x and a row offset y from its centre. */
  @FunctionalInterface
  public interface Profile {
    double at(int filter, int x, int y);
  }

  /** Draws banks {@code [filters, side, side]}. */
  public static Figure figure(List<Array> banks) {
    return new Figure.Gallery(
        "Gabor filters, which are fixed. Gray is zero.",
        Figure.Style.SIGNED,
        banks.stream()
            .map(
                bank -> {
                  int side = bank.shape().columns();
                  return Figure.Group.of(
                      "%d × %1$d pixels".formatted(side),
                      bank.reshape(bank.shape().extent(0), side, side, 1));
                })
            .toList());
  }
}
