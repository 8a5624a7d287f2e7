package dev.ventral.internal.cpu.hmax;

import static dev.ventral.internal.cpu.hmax.RowTile.FREQUENCIES;
import static dev.ventral.internal.cpu.hmax.RowTransform.PARTS;
import static dev.ventral.internal.cpu.hmax.SpectralLoops.PAIRS;
import static dev.ventral.internal.cpu.hmax.SpectralLoops.ROWS;
import static dev.ventral.internal.cpu.hmax.SpectralLoops.WIDTH;

import dev.ventral.engine.Array;
import dev.ventral.engine.op.Nearest;
import dev.ventral.engine.op.Window;
import dev.ventral.internal.cpu.core.Arithmetic;
import dev.ventral.internal.cpu.core.Rows;
import dev.ventral.internal.cpu.core.Sizes;
import java.util.Arrays;

/** Some rows of one tile's windows, with their spectra and energies. */
final class TileSpectrum {
  /** Rows of zeros above and below a spectrum, since rows of windows are computed together. */
  private static final int MARGIN = ROWS - 1;

  private final Window window;
  private final int channels;

  private final RowTile tile;
  private final int top;
  private final int rows;
  private final int firstRow;
  private final int endRow;

  /** A row for each frequency, holding the parts of each channel of each of the map's rows. */
  private final Rows spectrum;

  /** A row for each row of windows, in the order that {@link SpectralLoops#lower} asks for. */
  private final Rows energies;

  TileSpectrum(RowTransform transform, Nearest op, Array map, RowTile tile, int top, int rows) {
    window = op.window();
    channels = transform.channels();
    this.tile = tile;
    this.top = top;
    this.rows = rows;
    firstRow = Math.max(top, 0);
    endRow = Math.min(top + rows + window.side() - 1, map.shape().extent(0));
    spectrum = Rows.zeros(FREQUENCIES, (endRow - firstRow + 2 * MARGIN) * channels * PARTS);
    energies = Rows.zeros(rows, 2 * Sizes.roundUp(tile.pairs(), PAIRS));
    transformRows(transform, map);
    sumEnergies(transform.arithmetic(), map, op.metric() == Nearest.Metric.EUCLIDEAN);
  }

  /** Lowers the least scores of one panel of prototypes. */
  void search(Rows panel, float[] scratch, float[] least, int leastAt) {
    for (int row = 0; row < rows; row += ROWS) {
      int y = top + row;
      int from = Math.max(0, firstRow - y - MARGIN);
      int to = Math.min(window.side(), endRow - y);
      for (int k = 0; k < FREQUENCIES; k++) {
        SpectralLoops.multiply(
            spectrum.data(),
            spectrum.start(k) + (y + from - firstRow + MARGIN) * channels * PARTS,
            channels * PARTS,
            (to - from) * channels,
            panel.data(),
            panel.start((k * window.side() + from) * channels),
            scratch,
            SpectralLoops.PRODUCTS + k * 2 * WIDTH);
      }
      for (int i = 0; i < Math.min(ROWS, rows - row); i++) {
        for (int pair = 0; pair < tile.pairs(); pair += PAIRS) {
          SpectralLoops.invert(scratch, i, pair);
          SpectralLoops.lower(
              scratch, energies.data(), energies.start(row + i) + 2 * pair, least, leastAt);
        }
      }
    }
  }

  private void transformRows(RowTransform transform, Array map) {
    int width = map.shape().extent(1);
    int cells = tile.to(window.side(), width) - tile.from();
    // The origin lies between the two middle windows, so that windows pair up at ±½, ±1½ and on.
    double position = tile.from() - tile.left() - tile.pairs() + 0.5;
    float[] one = new float[FREQUENCIES * PARTS];
    for (int line = 0; line < (endRow - firstRow) * channels; line++) {
      int at = ((firstRow + line / channels) * width + tile.from()) * channels + line % channels;
      transform.apply(map.data(), at, cells, position, one);
      for (int k = 0; k < FREQUENCIES; k++) {
        int out = spectrum.start(k) + (line + MARGIN * channels) * PARTS;
        for (int part = 0; part < PARTS; part++) {
          spectrum.data()[out + part] = one[k * PARTS + part];
        }
      }
    }
  }

  /** Slots beyond the tile get an infinite energy, so that they never win. */
  private void sumEnergies(Arithmetic arithmetic, Array map, boolean euclidean) {
    Arrays.fill(energies.data(), Float.POSITIVE_INFINITY);
    int side = window.side();
    int width = map.shape().extent(1);
    int span = tile.count() + side - 1;
    double[][] squares = new double[endRow - firstRow][span];
    for (int y = firstRow; euclidean && y < endRow; y++) {
      for (int x = tile.from(); x < tile.to(side, width); x++) {
        squares[y - firstRow][x - tile.left()] =
            arithmetic.squares(map.data(), (y * width + x) * channels, channels);
      }
    }
    for (int row = 0; row < rows; row++) {
      double[] columns = new double[span];
      for (int y = Math.max(top + row, firstRow); y < Math.min(top + row + side, endRow); y++) {
        double[] line = squares[y - firstRow];
        for (int x = 0; x < span; x++) {
          columns[x] += line[x];
        }
      }
      for (int index = 0; index < tile.count(); index++) {
        double energy = 0;
        for (int dx = 0; dx < side; dx++) {
          energy += columns[index + dx];
        }
        int lag = index - tile.pairs();
        energies.data()[energies.start(row) + (lag >= 0 ? 2 * lag : -2 * lag - 1)] = (float) energy;
      }
    }
  }
}
