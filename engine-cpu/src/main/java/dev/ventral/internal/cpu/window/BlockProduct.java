package dev.ventral.internal.cpu.window;

import dev.ventral.internal.cpu.core.Lazy;
import dev.ventral.internal.cpu.core.Panels;
import dev.ventral.internal.cpu.core.Rows;
import dev.ventral.internal.cpu.core.StrassenPanels;

/** How the dense route multiplies a block of windows by the filters. */
interface BlockProduct {
  /** Enough windows to pay for fetching filters that do not stay in cache. */
  int LARGE_BLOCK = 192;

  /** Returns the windows that make a block efficient when the filters are large. */
  int largeBlock();

  /** Writes the products of the windows that the scores list. */
  void multiply(Rows windows, Scores listed, Rows out);

  /** The ordinary product. */
  record Plain(Panels panels) implements BlockProduct {
    @Override
    public int largeBlock() {
      return LARGE_BLOCK;
    }

    @Override
    public void multiply(Rows windows, Scores listed, Rows out) {
      panels.multiply(windows, listed.count(), out);
    }
  }

  /** Strassen's product, for every block whose windows cannot spoil one another. */
  record Strassen(StrassenPanels sums, Lazy<Panels> panels) implements BlockProduct {
    /** Keeps every scale far inside float32's range. Zero, NaN and infinity lie beyond it. */
    private static final int MOST_ENERGY_EXPONENT = 160;

    @Override
    public int largeBlock() {
      return 2 * LARGE_BLOCK;
    }

    @Override
    public void multiply(Rows windows, Scores listed, Rows out) {
      float[] scales = new float[listed.count()];
      for (int row = 0; row < scales.length; row++) {
        int exponent = Math.getExponent(listed.energy(row));
        if (Math.abs(exponent) > MOST_ENERGY_EXPONENT) {
          panels.get().multiply(windows, scales.length, out);
          return;
        }
        scales[row] = Math.scalb(1f, -exponent / 2);
      }
      sums.multiply(windows, scales, out);
    }
  }
}
