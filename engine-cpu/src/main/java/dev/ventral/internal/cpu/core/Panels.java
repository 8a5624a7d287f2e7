package dev.ventral.internal.cpu.core;

import dev.ventral.engine.Array;

/** Filters, or atoms, laid out for products: as the columns of panels, padded with zeros. */
public final class Panels {
  private static final int CACHED_VALUES = 1 << 16;

  private final CpuResources cpu;
  private final int depth;
  private final int step;
  private final int count;
  private final Rows values;

  /** Packs filters {@code [m, depth]}. */
  public Panels(CpuResources cpu, Array filters) {
    this.cpu = cpu;
    int width = cpu.arithmetic().panelWidth();
    depth = filters.shape().columns();
    step = cpu.arithmetic().leftLayout().step(depth);
    count = Sizes.pieces(filters.shape().rows(), width);
    values = Rows.zeros(Math.multiplyExact(count, depth), width);
    cpu.workers()
        .forRanges(filters.shape().rows(), width, (from, to) -> pack(Rows.of(filters), from, to));
  }

  /** Returns the number of panels. */
  public int count() {
    return count;
  }

  /** Returns the columns of all panels together: the filters, then the padding. */
  public int columns() {
    return count * values.stride();
  }

  /** Returns whether the panels are small enough to stay in cache from one product to the next. */
  public boolean staysInCache() {
    return values.data().length <= Rows.ALIGNED + CACHED_VALUES;
  }

  /** Returns one panel, {@code [depth, panelWidth]}. */
  public Rows panel(int index) {
    return values.from(index * depth, 0);
  }

  /**
   * Sets {@code out [rows, columns()]} to the inner products of {@code left [rows, depth]} with the
   * filters, on this thread. Both need the extra rows of {@link Arithmetic#multiply}.
   */
  public void multiply(Rows left, int rows, Rows out) {
    for (int done = 0; done < depth; done += step) {
      multiplyPart(left.from(0, done), rows, done, out);
    }
  }

  /** Returns the columns of a left factor that are multiplied at once. */
  int step() {
    return step;
  }

  /** Does one step of a product, given the left factor's columns from {@code first} on. */
  void multiplyPart(Rows part, int rows, int first, Rows out) {
    try (LeftFactors left = LeftFactors.of(cpu, part, rows, Math.min(step, depth - first))) {
      for (int index = 0; index < count; index++) {
        Rows panel = panel(index).from(first, 0);
        int next = index + 1 < count ? panel(index + 1).start(first) : values.start(first + step);
        int ahead = staysInCache() ? 0 : next - panel.at();
        left.multiply(0, rows, panel, ahead, out.from(0, index * values.stride()), first > 0);
      }
    }
  }

  private void pack(Rows filters, int from, int to) {
    Rows panel = panel(from / values.stride());
    for (int done = 0; done < depth; done += step) {
      filters
          .from(from, done)
          .transposeTo(panel.from(done, 0), to - from, Math.min(step, depth - done));
    }
  }
}
