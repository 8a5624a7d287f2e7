package dev.ventral.internal.cpu.window;

import dev.ventral.engine.HostArray;
import dev.ventral.engine.op.Correlate;
import dev.ventral.internal.cpu.core.Arithmetic;
import dev.ventral.internal.cpu.core.CpuResources;
import dev.ventral.internal.cpu.core.Panels;
import dev.ventral.internal.cpu.core.Rows;
import dev.ventral.internal.cpu.core.Sizes;
import java.util.Arrays;
import java.util.function.Consumer;

/** Copies out a block of windows, and multiplies it by the packed filters. */
final class DenseRoute {
  /** Enough windows to pay for fetching filters that do not stay in cache. */
  static final int LARGE_BLOCK = 192;

  static final int MOST_BLOCK_VALUES = 1 << 22;

  /** Few enough windows that their scores stay in cache beside small filters. */
  private static final int SMALL_BLOCK = 32;

  private static final int SMALL_BLOCKS_PER_TASK = 32;

  private final CpuResources cpu;
  private final Panels panels;
  private final WindowReader reader;

  DenseRoute(CpuResources cpu, Correlate op, Panels panels, HostArray input) {
    this.cpu = cpu;
    this.panels = panels;
    reader = new WindowReader(cpu.arithmetic(), input, op.window(), op.conditioning());
  }

  void run(int[] wanted, Correlator.Screen screen, Consumer<Scores> consumer) {
    int count = wanted.length;
    int length = reader.grid().length();
    boolean small = panels.staysInCache();
    int limit = Math.min(small ? SMALL_BLOCK : LARGE_BLOCK, 1 + MOST_BLOCK_VALUES / length);
    int block = Sizes.roundUp(Sizes.even(count, limit), Arithmetic.TILE_ROWS);
    cpu.workers()
        .forRanges(
            count,
            small ? block * SMALL_BLOCKS_PER_TASK : block,
            (from, to) -> correlate(Arrays.copyOfRange(wanted, from, to), block, screen, consumer));
  }

  private void correlate(
      int[] wanted, int block, Correlator.Screen screen, Consumer<Scores> consumer) {
    int stride = cpu.arithmetic().leftLayout().suitableStride(reader.grid().length());
    Rows windows = Rows.scratch(cpu.buffers(), block, stride);
    Rows products = Rows.scratch(cpu.buffers(), block, panels.columns());
    int next = 0;
    while (next < wanted.length) {
      Scores scores = new Scores(products, block);
      while (next < wanted.length && scores.count() < block) {
        int count = Math.min(wanted.length - next, block - scores.count());
        read(wanted, next, count, screen, windows, scores);
        next += count;
      }
      panels.multiply(windows, scores.count(), products);
      consumer.accept(scores);
    }
    cpu.buffers().give(windows.data(), products.data());
  }

  /** Lists the windows that pass the screen, and leaves each in the row of its scores. */
  private void read(
      int[] wanted, int from, int count, Correlator.Screen screen, Rows windows, Scores scores) {
    Rows fresh = windows.from(scores.count(), 0);
    double[] energies = reader.readUndivided(wanted, from, count, fresh);
    for (int i = 0; i < count; i++) {
      if (screen.needsScores(wanted[from + i], energies[i])) {
        int to = windows.start(scores.count());
        if (to != fresh.start(i)) {
          System.arraycopy(fresh.data(), fresh.start(i), windows.data(), to, windows.stride());
        }
        scores.add(wanted[from + i], scores.count(), energies[i]);
      }
    }
  }
}
