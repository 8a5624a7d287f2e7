package dev.ventral.internal.image;

import dev.ventral.internal.image.Bands.Band;
import java.util.Arrays;
import java.util.Optional;

/** The values that one picture uses, ignoring hot pixels and missing values. */
final class Levels {
  /** The sample is a grid of at most this many points a side. */
  private static final int GRID = 48;

  /** Larger magnitudes mark missing data, and a model's float32 could not hold their span. */
  private static final double LARGEST = 1e37;

  private final Bands bands;
  private final double[] sample;

  Levels(Bands bands) {
    this.bands = bands;
    int rows = Math.min(GRID, bands.height());
    int columns = Math.min(GRID, bands.width());
    double[] taken = new double[rows * columns * bands.channels().size()];
    double[] row = new double[bands.width()];
    int count = 0;
    for (Band band : bands.channels()) {
      for (int i = 0; i < rows; i++) {
        read(band, (2 * i + 1) * bands.height() / (2 * rows), row);
        for (int j = 0; j < columns; j++) {
          double value = row[(2 * j + 1) * bands.width() / (2 * columns)];
          if (!Double.isNaN(value)) {
            taken[count++] = value;
          }
        }
      }
    }
    sample = Arrays.copyOf(taken, count);
    Arrays.sort(sample);
  }

  /** Estimates the share of the values that lie outside a range. */
  double shareOutside(ValueRange range) {
    long outside = Arrays.stream(sample).filter(value -> !range.contains(value)).count();
    return (double) outside / Math.max(1, sample.length);
  }

  /** Estimates where 99% of the values lie, without reading the whole picture. */
  Optional<ValueRange> bulk() {
    int dropped = sample.length < GRID ? 0 : Math.max(bands.channels().size(), sample.length / 200);
    return range(
        sample.length == 0 ? Double.NaN : sample[dropped],
        sample.length == 0 ? Double.NaN : sample[sample.length - 1 - dropped]);
  }

  /**
   * Returns the least and greatest values, or nothing if all are missing.
   *
   * <p>A percentile would drop a few small bright cells along with the hot pixels. So a value is
   * trusted if it lies in the bulk, or if a block of 2 x 2 pixels reaches it. Other values count
   * only within half a span of the trusted ones.
   */
  Optional<ValueRange> extent() {
    return trusted().flatMap(trusted -> extremesWithin(trusted.widened(0.5)));
  }

  private Optional<ValueRange> trusted() {
    Optional<ValueRange> bulk = bulk();
    double low = bulk.map(ValueRange::low).orElse(Double.POSITIVE_INFINITY);
    double high = bulk.map(ValueRange::high).orElse(Double.NEGATIVE_INFINITY);
    for (Band band : bands.channels()) {
      double[] above = new double[bands.width()];
      double[] row = new double[bands.width()];
      read(band, 0, above);
      for (int y = 1; y < bands.height(); y++) {
        read(band, y, row);
        for (int x = 1; x < row.length; x++) {
          // A block with a missing value gives NaN, which fails every comparison.
          if (row[x] > high) {
            double least = Math.min(Math.min(row[x - 1], row[x]), Math.min(above[x - 1], above[x]));
            high = least > high ? least : high;
          }
          if (row[x] < low) {
            double most = Math.max(Math.max(row[x - 1], row[x]), Math.max(above[x - 1], above[x]));
            low = most < low ? most : low;
          }
        }
        System.arraycopy(row, 0, above, 0, row.length);
      }
    }
    return range(low, high);
  }

  private Optional<ValueRange> extremesWithin(ValueRange fence) {
    double low = Double.POSITIVE_INFINITY;
    double high = Double.NEGATIVE_INFINITY;
    double[] row = new double[bands.width()];
    for (Band band : bands.channels()) {
      for (int y = 0; y < bands.height(); y++) {
        read(band, y, row);
        for (double value : row) {
          low = value < low && value >= fence.low() ? value : low;
          high = value > high && value <= fence.high() ? value : high;
        }
      }
    }
    return range(low, high);
  }

  /** Reads a row, with NaN for whatever is infinite, missing or wholly transparent. */
  private void read(Band band, int y, double[] row) {
    band.read(0, y, row.length, row);
    for (int x = 0; x < row.length; x++) {
      row[x] = Math.abs(row[x]) <= LARGEST ? row[x] : Double.NaN;
    }
    Band alpha = bands.alpha();
    if (alpha != null) {
      double[] opacity = new double[row.length];
      alpha.read(0, y, row.length, opacity);
      for (int x = 0; x < row.length; x++) {
        row[x] = opacity[x] > 0 ? row[x] : Double.NaN;
      }
    }
  }

  private static Optional<ValueRange> range(double low, double high) {
    return low <= high ? Optional.of(new ValueRange(low, high)) : Optional.empty();
  }
}
