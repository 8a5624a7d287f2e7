package dev.ventral.internal.cpu.tile;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.internal.cpu.core.Arithmetic;
import dev.ventral.internal.cpu.core.CpuResources;
import dev.ventral.internal.cpu.core.LeftFactors;
import dev.ventral.internal.cpu.core.Rows;
import dev.ventral.internal.cpu.core.Sizes;

/**
 * Winograd's minimal filtering (Lavin and Gray 2016), for small filters with many channels.
 *
 * <p>Along one axis, the correlation of 8 values d with taps g is Aᵀ((G g) ⊙ (Bᵀ d)). G and A
 * evaluate polynomials at 8 points, and B interpolates. A tile then costs 64 multiplications for
 * each channel and filter, whatever the number of taps.
 */
public final class WinogradFilters implements TiledFilters {
  public static final int SIDE = 8;

  /** Fewer taps would leave more windows in a tile, which round badly. */
  public static final int LEAST_TAPS = 3;

  /** More taps would leave too few windows in a tile. */
  public static final int MOST_TAPS = 5;

  /** The points of least rounding error. The eighth is infinity. */
  private static final double[] POINTS = {0, 1, -1, 2, -2, 0.5, -0.5};

  private static final int PLANES = SIDE * SIDE;
  private static final int GROUP = 52;

  private final CpuResources cpu;
  private final int width;
  private final int channels;
  private final int panels;
  private final int windows;
  private final Transform inputTransform;
  private final Transform outputTransform;

  /** For each panel and plane, a panel {@code [channels, width]}. */
  private final Rows weights;

  /** The first rows of a matrix, which is applied along both axes of a square of panel rows. */
  private record Transform(LeftFactors matrix, int rows, int side) {
    Transform(CpuResources cpu, Array matrix, int rows) {
      this(
          LeftFactors.of(cpu, Rows.of(matrix), rows, matrix.shape().columns()),
          rows,
          matrix.shape().columns());
    }

    void apply(Rows square, Rows half, Rows out) {
      for (int y = 0; y < side; y++) {
        matrix.multiply(0, square.from(y * side, 0), half.from(y, 0).every(side), false);
      }
      for (int x = 0; x < rows; x++) {
        matrix.multiply(0, half.from(x * side, 0), out.from(x, 0).every(rows), false);
      }
    }
  }

  public WinogradFilters(CpuResources cpu, FilterTaps taps) {
    this.cpu = cpu;
    width = cpu.arithmetic().panelWidth();
    channels = taps.channels();
    panels = taps.panels().count();
    windows = SIDE - taps.side() + 1;
    inputTransform = new Transform(cpu, interpolation(), SIDE);
    outputTransform = new Transform(cpu, outputTransform(windows), windows);
    weights = Rows.zeros(panels * PLANES * channels, width);
    cpu.workers().forEach(panels, panel -> transformFilters(taps, panel));
  }

  @Override
  public int side() {
    return SIDE;
  }

  @Override
  public double resolution() {
    return 1e-5;
  }

  @Override
  public int groupSize() {
    return GROUP;
  }

  @Override
  public void correlate(Array map, int[] corners, Rows products) {
    int tiles = Sizes.roundUp(corners.length, Arithmetic.TILE_ROWS);
    Rows inputs = Rows.scratch(cpu.buffers(), PLANES * tiles, Sizes.roundUp(channels, width));
    cpu.workers()
        .forEach(
            corners.length,
            tile -> transformTile(map, corners[tile], inputs.from(tile, 0).every(tiles)));
    try (LeftFactors left = LeftFactors.of(cpu, inputs, corners.length, channels, PLANES, tiles)) {
      cpu.workers()
          .forEach(
              panels,
              panel ->
                  correlatePanel(left, corners.length, panel, products.from(0, panel * width)));
    }
    cpu.buffers().give(inputs.data());
  }

  private void transformFilters(FilterTaps taps, int panel) {
    Transform transform = new Transform(cpu, filterTransform(taps.side()), SIDE);
    Rows square = Rows.zeros(PLANES, width);
    Rows half = Rows.zeros(PLANES, width);
    for (int channel = 0; channel < channels; channel++) {
      taps.copyTo(panel, channel, square, taps.side());
      Rows planes = weights.from(panel * PLANES * channels + channel, 0).every(channels);
      transform.apply(square, half, planes);
    }
  }

  private void transformTile(Array map, int corner, Rows planes) {
    Rows square = Rows.scratch(cpu.buffers(), 2 * PLANES, width);
    for (int channel = 0; channel < channels; channel += width) {
      for (int y = 0; y < SIDE; y++) {
        Rows.of(map)
            .from(corner + y * map.shape().extent(1), channel)
            .copyTo(square.from(y * SIDE, 0), SIDE, Math.min(width, channels - channel));
      }
      inputTransform.apply(square, square.from(PLANES, 0), planes.from(0, channel));
    }
    cpu.buffers().give(square.data());
  }

  private void correlatePanel(LeftFactors inputs, int tiles, int panel, Rows products) {
    int padded = Sizes.roundUp(tiles, Arithmetic.TILE_ROWS);
    // The extra row keeps the tiles from falling in the same cache sets.
    int tileRows = PLANES + 1;
    Rows sums = Rows.scratch(cpu.buffers(), (padded + 1) * tileRows, width);
    for (int plane = 0; plane < PLANES; plane++) {
      Rows filters = weights.from((panel * PLANES + plane) * channels, 0);
      inputs.multiplyInTurn(plane, filters, sums.from(plane, 0).every(tileRows));
    }

    Rows half = sums.from(padded * tileRows, 0);
    for (int tile = 0; tile < tiles; tile++) {
      outputTransform.apply(
          sums.from(tile * tileRows, 0), half, products.from(tile * windows * windows, 0));
    }
    cpu.buffers().give(sums.data());
  }

  /** Returns Bᵀ. Each row holds the polynomial that vanishes at all the other finite points. */
  private static Array interpolation() {
    Array matrix = Array.zeros(Shape.of(SIDE, SIDE));
    for (int row = 0; row < SIDE; row++) {
      float[] polynomial = new float[SIDE];
      polynomial[0] = 1;
      for (int other = 0; other < POINTS.length; other++) {
        for (int power = SIDE - 1; other != row && power >= 0; power--) {
          float shifted = power == 0 ? 0 : polynomial[power - 1];
          polynomial[power] = shifted - (float) POINTS[other] * polynomial[power];
        }
      }
      System.arraycopy(polynomial, 0, matrix.data(), row * SIDE, SIDE);
    }
    return matrix;
  }

  /** Returns G. It takes the interpolation's denominators, so that Bᵀ and Aᵀ are exact. */
  private static Array filterTransform(int taps) {
    Array matrix = Array.zeros(Shape.of(SIDE, taps));
    for (int point = 0; point < SIDE; point++) {
      double denominator = 1;
      for (int other = 0; point < POINTS.length && other < POINTS.length; other++) {
        denominator *= other == point ? 1 : POINTS[point] - POINTS[other];
      }
      for (int tap = 0; tap < taps; tap++) {
        matrix.data()[point * taps + tap] = (float) (power(point, tap, taps) / denominator);
      }
    }
    return matrix;
  }

  /** Returns Aᵀ, above rows of zeros. */
  private static Array outputTransform(int windows) {
    Array matrix = Array.zeros(Shape.of(SIDE, SIDE));
    for (int window = 0; window < windows; window++) {
      for (int point = 0; point < SIDE; point++) {
        matrix.data()[window * SIDE + point] = (float) power(point, window, windows);
      }
    }
    return matrix;
  }

  /** Returns one term of a polynomial at a point. At infinity only the highest counts. */
  private static double power(int point, int exponent, int terms) {
    if (point == POINTS.length) {
      return exponent == terms - 1 ? 1 : 0;
    }
    return Math.pow(POINTS[point], exponent);
  }
}
