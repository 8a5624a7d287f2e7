package dev.ventral.internal.cpu.window;

import dev.ventral.engine.HostArray;
import dev.ventral.engine.op.Correlate;
import dev.ventral.internal.cpu.core.CpuResources;
import dev.ventral.internal.cpu.core.Rows;
import dev.ventral.internal.cpu.core.Sizes;
import dev.ventral.internal.cpu.core.StrassenPanels;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Multiplies blocks of windows by the filters with Strassen's product. It adds windows to each
 * other, so any that is not finite, or of an extreme size, is left to a direct route.
 */
final class StrassenRoute {
  /** Each half of a block has as many windows as a large block of the dense route. */
  static final int BLOCK = 2 * DenseRoute.LARGE_BLOCK;

  private final CpuResources cpu;
  private final StrassenPanels filters;
  private final int columns;
  private final WindowReader reader;
  private final boolean[] refused;

  StrassenRoute(CpuResources cpu, Correlate op, StrassenPanels filters, HostArray input) {
    this.cpu = cpu;
    this.filters = filters;
    columns = Sizes.roundUp(op.filters().shape().rows(), cpu.arithmetic().panelWidth());
    reader = new WindowReader(cpu.arithmetic(), input, op.window(), op.conditioning());
    refused = new boolean[reader.grid().count()];
  }

  /** Scores the windows that it can, and returns the others. */
  int[] run(Correlator.Screen screen, Consumer<Scores> consumer) {
    int limit = Math.min(BLOCK, 2 + DenseRoute.MOST_BLOCK_VALUES / reader.grid().length());
    int size = Sizes.roundUp(Sizes.even(refused.length, limit), 2);
    cpu.workers()
        .forRanges(refused.length, size, (from, to) -> correlate(from, to, screen, consumer));
    return IntStream.range(0, refused.length).filter(window -> refused[window]).toArray();
  }

  private void correlate(int from, int to, Correlator.Screen screen, Consumer<Scores> consumer) {
    Rows row = Rows.scratch(cpu.buffers(), 1, reader.grid().length());
    Rows products = Rows.scratch(cpu.buffers(), to - from, columns);
    Scores scores = new Scores(products, to - from);
    try (StrassenPanels.Block block = filters.new Block(to - from)) {
      for (int window = from; window < to; window++) {
        double energy = reader.readUndivided(window, row);
        if (screen.needsScores(window, energy)) {
          if (StrassenPanels.takes(energy)) {
            block.add(row, energy);
            scores.add(window, scores.count(), energy);
          } else {
            refused[window] = true;
          }
        }
      }
      if (scores.count() > 0) {
        block.multiply(products);
        consumer.accept(scores);
      }
    }
    cpu.buffers().give(row.data(), products.data());
  }
}
