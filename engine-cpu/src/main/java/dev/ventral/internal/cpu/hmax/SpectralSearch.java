package dev.ventral.internal.cpu.hmax;

import static dev.ventral.internal.cpu.hmax.RowTile.FREQUENCIES;
import static dev.ventral.internal.cpu.hmax.RowTile.PERIOD;
import static dev.ventral.internal.cpu.hmax.SpectralLoops.PAIRS;
import static dev.ventral.internal.cpu.hmax.SpectralLoops.ROWS;
import static dev.ventral.internal.cpu.hmax.SpectralLoops.WIDTH;

import dev.ventral.engine.Array;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.op.Nearest;
import dev.ventral.engine.op.Window;
import dev.ventral.internal.cpu.core.Machine;
import dev.ventral.internal.cpu.core.Rows;
import dev.ventral.internal.cpu.core.Sizes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/**
 * Finds each prototype's least score with rows Fourier-transformed, in vectors of prototypes.
 *
 * <p>Along a row, correlation becomes one complex product a frequency; down the rows and over the
 * channels it stays a sum, which skips the padding. On the bands of HMAX that is about a quarter of
 * the multiplications of the direct product. Needs the Vector API.
 */
final class SpectralSearch {
  /** Rows of zeros above and below a spectrum, since rows of windows are computed together. */
  private static final int MARGIN = ROWS - 1;

  /** The real part, the imaginary part and their sum. */
  private static final int PARTS = 3;

  /** Spectra of about this many values stay in cache while every prototype passes over them. */
  private static final int BATCH_VALUES = 1 << 17;

  private static final int MOST_ROWS = 16 * ROWS;

  /** Half positions, from a period before a tile's middle to a period after it. */
  private static final int POSITIONS = 4 * PERIOD;

  private static final float[] FORWARD = forwardWaves();

  private final Machine machine;
  private final Window window;
  private final boolean euclidean;
  private final int prototypes;
  private final int channels;
  private final int depth;

  /** By panel, frequency, row and channel: real parts, then imaginary parts. */
  private final Rows spectra;

  SpectralSearch(Machine machine, Nearest op) {
    this.machine = machine;
    window = op.window();
    euclidean = op.metric() == Nearest.Metric.EUCLIDEAN;
    prototypes = op.prototypes().shape().rows();
    depth = op.prototypes().shape().columns() / window.side();
    channels = depth / window.side();
    spectra = Rows.zeros(Math.multiplyExact(panels() * FREQUENCIES, depth), 2 * WIDTH);
    machine
        .workers()
        .forRanges(prototypes, WIDTH, (from, to) -> transform(op.prototypes(), from, to));
  }

  long bytes() {
    return (long) Float.BYTES * spectra.data().length;
  }

  /** Returns each prototype's least score over maps that all have windows. */
  float[] leastScores(List<HostArray> maps) {
    float[] least = new float[panels() * WIDTH];
    Arrays.fill(least, Float.POSITIVE_INFINITY);
    List<Supplier<Block>> batch = new ArrayList<>();
    long values = 0;
    for (HostArray input : maps) {
      Array map = input.dense();
      int down = window.count(map.shape().extent(0));
      for (RowTile tile : RowTile.covering(window, map.shape().extent(1))) {
        for (int done = 0; done < down; done += MOST_ROWS) {
          int top = done - window.padBefore();
          int rows = Math.min(MOST_ROWS, down - done);
          batch.add(() -> new Block(map, tile, top, rows));
          values += (long) rows * channels * FREQUENCIES * PARTS;
          if (values > BATCH_VALUES) {
            search(batch, least);
            batch.clear();
            values = 0;
          }
        }
      }
    }
    search(batch, least);
    return Arrays.copyOf(least, prototypes);
  }

  private int panels() {
    return Sizes.pieces(prototypes, WIDTH);
  }

  private void search(List<Supplier<Block>> batch, float[] least) {
    Block[] blocks = new Block[batch.size()];
    machine.workers().forEach(blocks.length, i -> blocks[i] = batch.get(i).get());
    machine
        .workers()
        .forEach(
            panels(),
            panel -> {
              float[] products = machine.buffers().take(ROWS * SpectralLoops.PRODUCT_ROW);
              for (Block block : blocks) {
                block.search(panel, products, least);
              }
              machine.buffers().give(products);
            });
  }

  /** Stores one panel's conjugate spectra. */
  private void transform(Array rows, int from, int to) {
    float[] spectrum = new float[FREQUENCIES * PARTS];
    for (int p = from; p < to; p++) {
      for (int d = 0; d < depth; d++) {
        int at = (p * window.side() + d / channels) * depth + d % channels;
        transform(rows.data(), at, window.side(), 0, spectrum);
        for (int k = 0; k < FREQUENCIES; k++) {
          int out = spectra.start((from / WIDTH * FREQUENCIES + k) * depth + d) + p - from;
          spectra.data()[out] = spectrum[k * PARTS];
          spectra.data()[out + WIDTH] = -spectrum[k * PARTS + 1];
        }
      }
    }
  }

  /** Transforms one channel of a run of cells, the first of which lies at {@code position}. */
  private void transform(float[] cells, int at, int count, double position, float[] spectrum) {
    Arrays.fill(spectrum, 0);
    for (int i = 0; i < count; i++) {
      int wave = (int) (2 * (PERIOD + position + i)) * spectrum.length;
      machine
          .arithmetic()
          .addScaled(cells[at + i * channels], FORWARD, wave, spectrum, 0, spectrum.length);
    }
  }

  private static float[] forwardWaves() {
    float[] waves = new float[POSITIONS * FREQUENCIES * PARTS];
    for (int i = 0; i < POSITIONS * FREQUENCIES; i++) {
      int halves = i / FREQUENCIES;
      double angle = -RowTile.angle(i % FREQUENCIES, halves / 2.0 - PERIOD);
      waves[i * PARTS] = (float) Math.cos(angle);
      waves[i * PARTS + 1] = (float) Math.sin(angle);
      waves[i * PARTS + 2] = (float) (Math.cos(angle) + Math.sin(angle));
    }
    return waves;
  }

  /** Some rows of one tile's windows, with their spectra and energies. */
  private final class Block {
    private final RowTile tile;
    private final int top;
    private final int rows;
    private final int firstRow;
    private final int endRow;

    /** A row for each frequency, holding the parts of each channel of each of the map's rows. */
    private final Rows spectrum;

    /** A row for each row of windows, in the order that {@link SpectralLoops#lower} asks for. */
    private final Rows energies;

    Block(Array map, RowTile tile, int top, int rows) {
      this.tile = tile;
      this.top = top;
      this.rows = rows;
      firstRow = Math.max(top, 0);
      endRow = Math.min(top + rows + window.side() - 1, map.shape().extent(0));
      spectrum = Rows.zeros(FREQUENCIES, (endRow - firstRow + 2 * MARGIN) * channels * PARTS);
      energies = Rows.zeros(rows, 2 * Sizes.roundUp(tile.pairs(), PAIRS));
      transformRows(map);
      sumEnergies(map);
    }

    void search(int panel, float[] products, float[] least) {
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
              spectra.data(),
              spectra.start((panel * FREQUENCIES + k) * depth + from * channels),
              products,
              k * 2 * WIDTH);
        }
        for (int i = 0; i < Math.min(ROWS, rows - row); i++) {
          for (int pair = 0; pair < tile.pairs(); pair += PAIRS) {
            SpectralLoops.lower(
                products,
                i * SpectralLoops.PRODUCT_ROW,
                pair,
                energies.data(),
                energies.start(row + i) + 2 * pair,
                least,
                panel * WIDTH);
          }
        }
      }
    }

    private void transformRows(Array map) {
      int width = map.shape().extent(1);
      int cells = tile.to(window.side(), width) - tile.from();
      // The origin lies between the two middle windows, so that windows pair up at ±½, ±1½ and on.
      double position = tile.from() - tile.left() - tile.pairs() + 0.5;
      float[] one = new float[FREQUENCIES * PARTS];
      for (int line = 0; line < (endRow - firstRow) * channels; line++) {
        int at = ((firstRow + line / channels) * width + tile.from()) * channels + line % channels;
        transform(map.data(), at, cells, position, one);
        for (int k = 0; k < FREQUENCIES; k++) {
          int out = spectrum.start(k) + (line + MARGIN * channels) * PARTS;
          for (int part = 0; part < PARTS; part++) {
            spectrum.data()[out + part] = one[k * PARTS + part];
          }
        }
      }
    }

    /** Slots beyond the tile get an infinite energy, so that they never win. */
    private void sumEnergies(Array map) {
      Arrays.fill(energies.data(), Float.POSITIVE_INFINITY);
      int side = window.side();
      int width = map.shape().extent(1);
      int span = tile.count() + side - 1;
      double[][] squares = new double[endRow - firstRow][span];
      for (int y = firstRow; euclidean && y < endRow; y++) {
        for (int x = tile.from(); x < tile.to(side, width); x++) {
          squares[y - firstRow][x - tile.left()] =
              machine.arithmetic().squares(map.data(), (y * width + x) * channels, channels);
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
          energies.data()[energies.start(row) + (lag >= 0 ? 2 * lag : -2 * lag - 1)] =
              (float) energy;
        }
      }
    }
  }
}
