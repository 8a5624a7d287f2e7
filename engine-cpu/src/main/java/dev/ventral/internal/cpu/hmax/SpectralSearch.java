package dev.ventral.internal.cpu.hmax;

import static dev.ventral.internal.cpu.hmax.RowTile.FREQUENCIES;
import static dev.ventral.internal.cpu.hmax.RowTransform.PARTS;
import static dev.ventral.internal.cpu.hmax.SpectralLoops.ROWS;
import static dev.ventral.internal.cpu.hmax.SpectralLoops.WIDTH;

import dev.ventral.engine.Array;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.op.Nearest;
import dev.ventral.engine.op.Window;
import dev.ventral.internal.cpu.core.CpuResources;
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
  /** Spectra of about this many values stay in cache while every prototype passes over them. */
  private static final int BATCH_VALUES = 1 << 17;

  private static final int MOST_ROWS = 16 * ROWS;

  private final CpuResources cpu;
  private final Window window;
  private final Nearest op;
  private final int prototypes;
  private final int channels;
  private final RowTransform rowTransform;
  private final int depth;

  /** By panel, frequency, row and channel: real parts, then imaginary parts. */
  private final Rows spectra;

  SpectralSearch(CpuResources cpu, Nearest op) {
    this.cpu = cpu;
    window = op.window();
    this.op = op;
    prototypes = op.prototypes().shape().rows();
    depth = op.prototypes().shape().columns() / window.side();
    channels = depth / window.side();
    rowTransform = new RowTransform(cpu.arithmetic(), channels);
    spectra = Rows.zeros(Math.multiplyExact(panels() * FREQUENCIES, depth), 2 * WIDTH);
    cpu.workers().forRanges(prototypes, WIDTH, (from, to) -> transform(op.prototypes(), from, to));
  }

  long bytes() {
    return (long) Float.BYTES * spectra.data().length;
  }

  /** Returns each prototype's least score over maps that all have windows. */
  float[] leastScores(List<HostArray> maps) {
    float[] least = new float[panels() * WIDTH];
    Arrays.fill(least, Float.POSITIVE_INFINITY);
    List<Supplier<TileSpectrum>> batch = new ArrayList<>();
    long values = 0;
    for (HostArray input : maps) {
      Array map = input.dense();
      int down = window.count(map.shape().extent(0));
      for (RowTile tile : RowTile.covering(window, map.shape().extent(1))) {
        for (int done = 0; done < down; done += MOST_ROWS) {
          int top = done - window.padBefore();
          int rows = Math.min(MOST_ROWS, down - done);
          batch.add(() -> new TileSpectrum(rowTransform, op, map, tile, top, rows));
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

  private void search(List<Supplier<TileSpectrum>> batch, float[] least) {
    TileSpectrum[] blocks = new TileSpectrum[batch.size()];
    cpu.workers().forEach(blocks.length, i -> blocks[i] = batch.get(i).get());
    cpu.workers()
        .forEach(
            panels(),
            panel -> {
              float[] scratch = cpu.buffers().take(SpectralLoops.SCRATCH);
              for (TileSpectrum block : blocks) {
                block.search(
                    spectra.from(panel * FREQUENCIES * depth, 0), scratch, least, panel * WIDTH);
              }
              cpu.buffers().give(scratch);
            });
  }

  /** Stores one panel's conjugate spectra. */
  private void transform(Array rows, int from, int to) {
    float[] spectrum = new float[FREQUENCIES * PARTS];
    for (int p = from; p < to; p++) {
      for (int d = 0; d < depth; d++) {
        int at = (p * window.side() + d / channels) * depth + d % channels;
        rowTransform.apply(rows.data(), at, window.side(), 0, spectrum);
        for (int k = 0; k < FREQUENCIES; k++) {
          int out = spectra.start((from / WIDTH * FREQUENCIES + k) * depth + d) + p - from;
          float real = spectrum[k * PARTS + 2];
          spectra.data()[out] = real;
          spectra.data()[out + WIDTH] = spectrum[k * PARTS + 1] + real;
        }
      }
    }
  }
}
