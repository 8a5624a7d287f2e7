package dev.ventral.internal.layer;

import dev.ventral.engine.Array;
import java.util.Arrays;
import java.util.stream.Stream;

/** HMAX's S1 in float64, straight from its definition. */
public final class NaiveS1 {
  private NaiveS1() {}

  /** Returns {@code [height][width]} responses of one filter. */
  public static double[][] responses(Array image, int scale, double degrees) {
    double[][] filter = filter(scale, Math.toRadians(degrees));
    int side = filter.length;
    int height = image.shape().extent(0);
    int width = image.shape().extent(1);
    double[][] responses = new double[height][width];
    for (int y = (side + 1) / 2; y < height - (side - 1) / 2; y++) {
      for (int x = (side + 1) / 2; x < width - (side - 1) / 2; x++) {
        double dot = 0;
        double energy = 0;
        for (int i = 0; i < side; i++) {
          for (int j = 0; j < side; j++) {
            double pixel = image.data()[(y + i - side / 2) * width + x + j - side / 2];
            dot += pixel * filter[i][j];
            energy += pixel * pixel;
          }
        }
        responses[y][x] = energy <= 1e-6 ? 0 : Math.abs(dot) / Math.sqrt(energy);
      }
    }
    return responses;
  }

  private static double[][] filter(int scale, double angle) {
    int side = 7 + 2 * scale;
    double wavelength = 2.0 * side / (4 - 0.05 * scale);
    double[][] filter = new double[side][side];
    for (int i = 0; i < side; i++) {
      for (int j = 0; j < side; j++) {
        int x = j - side / 2;
        int y = i - side / 2;
        double u = x * Math.cos(angle) - y * Math.sin(angle);
        double v = x * Math.sin(angle) + y * Math.cos(angle);
        double envelope = Math.exp(-(u * u + 0.09 * v * v) / (2 * Math.pow(0.8 * wavelength, 2)));
        filter[i][j] =
            Math.hypot(x, y) > side / 2.0 ? 0 : envelope * Math.cos(2 * Math.PI * u / wavelength);
      }
    }
    return unitAndCentred(filter);
  }

  /** Gives a filter zero mean and unit norm. */
  public static double[][] unitAndCentred(double[][] filter) {
    double mean = Stream.of(filter).flatMapToDouble(Arrays::stream).average().orElseThrow();
    double norm =
        Math.sqrt(
            Stream.of(filter)
                .flatMapToDouble(Arrays::stream)
                .map(x -> Math.pow(x - mean, 2))
                .sum());
    return Stream.of(filter)
        .map(row -> Arrays.stream(row).map(x -> (x - mean) / norm).toArray())
        .toArray(double[][]::new);
  }
}
