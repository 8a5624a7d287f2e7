package dev.ventral.internal.cpu.tile;

import static dev.ventral.internal.cpu.core.Simd.PANEL;

import dev.ventral.engine.Array;
import dev.ventral.internal.cpu.core.CpuResources;
import dev.ventral.internal.cpu.core.LeftFactors;
import dev.ventral.internal.cpu.core.Rows;
import dev.ventral.internal.cpu.core.Sizes;
import java.util.stream.IntStream;

/**
 * Correlation by the Fourier transform, for large filters with few channels. Needs the Vector API.
 *
 * <p>Two real tiles are the real and imaginary parts of one complex tile, whose spectrum is U. With
 * a filter's spectrum W, the transform of M(k) = U(−k) W(k) holds both tiles' correlations. Filters
 * are real, so W(−k) is the conjugate of W(k), and only one of each such <i>couple</i> is stored.
 * Summed over channels, the real and imaginary parts of M(k) and M(−k) are then four rows of one
 * real matrix product.
 */
public final class FourierFilters implements TiledFilters {
  /** The rows that a pair of tiles has in each product. */
  private static final int PAIR_ROWS = 4;

  private final CpuResources cpu;
  private final int side;
  private final int windows;
  private final int channels;
  private final int panels;

  /** The lesser frequency of each couple, counted row by row. */
  private final int[] couples;

  /** For each panel, couple and channel, a row of real parts and one of imaginary parts. */
  private final Rows spectra;

  /** Transforms filters for tiles whose side is 16 or 32. */
  public FourierFilters(CpuResources cpu, FilterTaps taps, int side) {
    this.cpu = cpu;
    this.side = side;
    windows = side - taps.side() + 1;
    channels = taps.channels();
    panels = taps.panels().count();
    couples = IntStream.range(0, side * side).filter(k -> k <= opposite(k)).toArray();
    spectra = Rows.zeros(panels * couples.length * 2 * channels, PANEL);
    cpu.workers().forEach(panels, panel -> transformFilters(taps, panel));
  }

  @Override
  public int side() {
    return side;
  }

  @Override
  public double resolution() {
    return 1e-7;
  }

  @Override
  public int groupSize() {
    return 2 * Math.max(1, channels * 2 / 3);
  }

  @Override
  public void correlate(Array map, int[] corners, Rows products) {
    int pairs = Sizes.pieces(corners.length, 2);
    Rows inputs = Rows.scratch(cpu.buffers(), couples.length * pairs * PAIR_ROWS, 2 * channels);
    cpu.workers()
        .forRanges(
            pairs * channels, PANEL, (from, to) -> transformTiles(map, corners, from, to, inputs));
    int[] places = placesOfSums(pairs);
    int rows = pairs * PAIR_ROWS;
    try (LeftFactors left = LeftFactors.of(cpu, inputs, rows, 2 * channels, couples.length, rows)) {
      cpu.workers()
          .forEach(
              panels,
              panel -> correlatePanel(left, pairs, places, panel, products.from(0, panel * PANEL)));
    }
    cpu.buffers().give(inputs.data());
  }

  private int opposite(int frequency) {
    return (side - frequency / side) % side * side + (side - frequency % side) % side;
  }

  private void transformFilters(FilterTaps taps, int panel) {
    Rows square = Rows.zeros(side * side, Fourier.ROW);
    Rows spectrum = Rows.zeros(side * side, Fourier.ROW);
    try (Fourier fourier = new Fourier(cpu.buffers(), side)) {
      for (int channel = 0; channel < channels; channel++) {
        taps.copyTo(panel, channel, square, side);
        fourier.transform(square, spectrum);
        for (int couple = 0; couple < couples.length; couple++) {
          int at = spectra.start(2 * ((panel * couples.length + couple) * channels + channel));
          cpu.arithmetic()
              .addScaled(
                  1f / (side * side),
                  spectrum.data(),
                  spectrum.start(couples[couple]),
                  spectra.data(),
                  at,
                  Fourier.ROW);
        }
      }
    }
  }

  /** Transforms up to a panel's width of lanes, each of which is one channel of one pair. */
  private void transformTiles(Array map, int[] corners, int from, int to, Rows inputs) {
    Rows square = Rows.scratch(cpu.buffers(), side * side, Fourier.ROW);
    int[] real = new int[to - from];
    int[] imaginary = new int[to - from];
    int[] targets = new int[to - from];
    for (int lane = 0; lane < to - from; lane++) {
      int pair = (from + lane) / channels;
      int channel = (from + lane) % channels;
      real[lane] = corners[2 * pair] * channels + channel;
      imaginary[lane] = corners[Math.min(2 * pair + 1, corners.length - 1)] * channels + channel;
      targets[lane] = pair * PAIR_ROWS * inputs.stride() + 2 * channel;
    }
    for (int position = 0; position < side * side; position++) {
      int offset = (position / side * map.shape().extent(1) + position % side) * channels;
      pick(map.data(), offset, real, square.data(), square.start(position));
      pick(map.data(), offset, imaginary, square.data(), square.start(position) + PANEL);
    }
    try (Fourier fourier = new Fourier(cpu.buffers(), side)) {
      fourier.transform(square, square);
    }
    int rows = Sizes.pieces(corners.length, 2) * PAIR_ROWS;
    for (int couple = 0; couple < couples.length; couple++) {
      spread(square, couples[couple], targets, inputs.from(couple * rows, 0));
    }
    cpu.buffers().give(square.data());
  }

  private static void pick(float[] source, int offset, int[] places, float[] out, int at) {
    for (int lane = 0; lane < places.length; lane++) {
      out[at + lane] = source[offset + places[lane]];
    }
  }

  /** Writes the factors of (Re W, Im W) in Re M(k), Im M(k), Re M(−k) and Im M(−k). */
  private void spread(Rows spectrum, int frequency, int[] targets, Rows inputs) {
    float[] u = spectrum.data();
    float[] out = inputs.data();
    int plus = spectrum.start(frequency);
    int minus = spectrum.start(opposite(frequency));
    int row = inputs.stride();
    for (int lane = 0; lane < targets.length; lane++) {
      int at = inputs.at() + targets[lane];
      out[at] = u[minus + lane];
      out[at + 1] = -u[minus + PANEL + lane];
      out[at + row] = u[minus + PANEL + lane];
      out[at + row + 1] = u[minus + lane];
      out[at + 2 * row] = u[plus + lane];
      out[at + 2 * row + 1] = u[plus + PANEL + lane];
      out[at + 3 * row] = u[plus + PANEL + lane];
      out[at + 3 * row + 1] = -u[plus + lane];
    }
  }

  /** Returns where the first pair's M(k) lies among the products, for each frequency. */
  private int[] placesOfSums(int pairs) {
    int[] places = new int[side * side];
    for (int couple = 0; couple < couples.length; couple++) {
      int at = couple * pairs * PAIR_ROWS * PANEL;
      places[opposite(couples[couple])] = at + Fourier.ROW;
      places[couples[couple]] = at;
    }
    return places;
  }

  private void correlatePanel(
      LeftFactors inputs, int pairs, int[] places, int panel, Rows products) {
    int rows = pairs * PAIR_ROWS;
    Rows sums = Rows.scratch(cpu.buffers(), couples.length * rows, PANEL);
    for (int couple = 0; couple < couples.length; couple++) {
      Rows filters = spectra.from((panel * couples.length + couple) * 2 * channels, 0);
      inputs.multiplyInTurn(couple, filters, sums.from(couple * rows, 0));
    }
    int tileRows = windows * windows;
    try (Fourier fourier = new Fourier(cpu.buffers(), side)) {
      for (int pair = 0; pair < pairs; pair++) {
        fourier.transform(
            sums.data(),
            sums.start(pair * PAIR_ROWS),
            places,
            windows,
            products.from(2 * pair * tileRows, 0),
            tileRows * products.stride());
      }
    }
    cpu.buffers().give(sums.data());
  }
}
