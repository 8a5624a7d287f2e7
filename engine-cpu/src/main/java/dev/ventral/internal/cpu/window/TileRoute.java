package dev.ventral.internal.cpu.window;

import dev.ventral.engine.Array;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.op.Correlate;
import dev.ventral.internal.cpu.core.CpuResources;
import dev.ventral.internal.cpu.core.Rows;
import dev.ventral.internal.cpu.core.Sizes;
import dev.ventral.internal.cpu.tile.TiledFilters;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.Consumer;

/**
 * Cuts the grid of windows into tiles from its top left, and correlates them by a fast algorithm.
 *
 * <p>Rounding error is then in proportion to the whole tile, not to the window. So windows that are
 * far fainter than the rest of the map are left to a direct route, and so is all of a map that is
 * not finite. A tile with only faint windows is never transformed.
 */
final class TileRoute {

  /** Between these energies a transform neither overflows nor underflows. */
  private static final double LEAST_PEAK = 1e-40;

  private static final double MOST_PEAK = 1e50;

  /** The windows that are handed over at once. */
  private static final int BLOCK = 256;

  private final CpuResources cpu;
  private final TiledFilters filters;
  private final Grid grid;
  private final Energies energies;
  private final double faint;
  private final int columns;

  /** The windows along each side of a tile. */
  private final int span;

  private final int tilesAcross;
  private final Array blocks;

  TileRoute(CpuResources cpu, Correlate op, TiledFilters filters, HostArray map) {
    this.cpu = cpu;
    this.filters = filters;
    grid = Grid.of(op.window(), map.shape());
    energies = new Energies(cpu.arithmetic(), map, grid, op.conditioning().centred());
    double peak = energies.peak();
    faint =
        peak > LEAST_PEAK && peak < MOST_PEAK
            ? filters.resolution() * peak
            : Double.POSITIVE_INFINITY;
    columns = Sizes.roundUp(op.filters().shape().rows(), cpu.arithmetic().panelWidth());
    Phases phases = Phases.of(op);
    int overlap = phases.taps() - 1;
    span = filters.side() - overlap;
    tilesAcross = Sizes.pieces(grid.across(), span);
    blocks =
        phases.ofMap(map, Sizes.roundUp(grid.down(), span) + overlap, tilesAcross * span + overlap);
  }

  /** Scores the windows that are not faint, and returns the others. */
  int[] run(Consumer<Scores> consumer) {
    int[] faintWindows = new int[grid.count()];
    int faintCount = 0;
    BitSet needed = new BitSet();
    for (int y = 0; y < grid.down(); y++) {
      for (int tile = 0; tile < tilesAcross; tile++) {
        int first = y * grid.across() + tile * span;
        int end = first + Math.min(span, grid.across() - tile * span);
        int before = faintCount;
        for (int window = first; window < end; window++) {
          if (!isStrong(window)) {
            faintWindows[faintCount++] = window;
          }
        }
        if (faintCount - before < end - first) {
          needed.set(y / span * tilesAcross + tile);
        }
      }
    }
    correlateGroups(needed.stream().toArray(), consumer);
    return Arrays.copyOf(faintWindows, faintCount);
  }

  private boolean isStrong(int window) {
    return energies.of(window) > faint;
  }

  private void correlateGroups(int[] tiles, Consumer<Scores> consumer) {
    int size = Sizes.roundUp(Sizes.even(tiles.length, filters.groupSize()), 2);
    int groups = Sizes.pieces(tiles.length, size);
    // A few large groups would not share out evenly, so the threads then meet inside each.
    int together = groups < 4 * cpu.workers().threads() ? Math.max(1, groups) : 1;
    cpu.workers()
        .forRanges(
            groups,
            together,
            (from, to) -> {
              for (int group = from; group < to; group++) {
                int end = Math.min(tiles.length, (group + 1) * size);
                correlate(Arrays.copyOfRange(tiles, group * size, end), consumer);
              }
            });
  }

  private void correlate(int[] tiles, Consumer<Scores> consumer) {
    int[] corners = new int[tiles.length];
    Arrays.setAll(corners, i -> top(tiles[i]) * blocks.shape().extent(1) + left(tiles[i]));
    int rows = tiles.length * span * span + filters.side() * filters.side();
    Rows products = Rows.scratch(cpu.buffers(), rows, columns);
    filters.correlate(blocks, corners, products);
    cpu.workers()
        .forRanges(
            tiles.length,
            Sizes.pieces(BLOCK / 2, span * span),
            (from, to) -> consumer.accept(list(tiles, from, to, products)));
    cpu.buffers().give(products.data());
  }

  private Scores list(int[] tiles, int from, int to, Rows products) {
    Scores scores = new Scores(products, (to - from) * span * span);
    for (int i = from; i < to; i++) {
      int top = top(tiles[i]);
      int left = left(tiles[i]);
      for (int y = 0; y < Math.min(span, grid.down() - top); y++) {
        for (int x = 0; x < Math.min(span, grid.across() - left); x++) {
          int window = (top + y) * grid.across() + left + x;
          if (isStrong(window)) {
            scores.add(window, (i * span + y) * span + x, energies.of(window));
          }
        }
      }
    }
    return scores;
  }

  private int top(int tile) {
    return tile / tilesAcross * span;
  }

  private int left(int tile) {
    return tile % tilesAcross * span;
  }
}
