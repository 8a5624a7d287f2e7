package dev.ventral.internal.cpu.core;

import static dev.ventral.internal.cpu.core.Arithmetic.TILE_ROWS;

/**
 * Matrices of one shape, laid out as the left factors of products: as rows, or transposed into
 * panels. Close them to give their memory back.
 */
public final class LeftFactors implements AutoCloseable {
  /** A gap after copied rows, which keeps them from falling in the same cache sets. */
  private static final int GAP = 16;

  private final CpuResources cpu;
  private final int rows;
  private final int depth;
  private final Rows values;
  private final boolean copied;

  /** The rows of {@code values} from one matrix to the next. */
  private final int step;

  private LeftFactors(
      CpuResources cpu, int rows, int depth, Rows values, int step, boolean copied) {
    this.cpu = cpu;
    this.rows = rows;
    this.depth = depth;
    this.values = values;
    this.step = step;
    this.copied = copied;
  }

  /**
   * Takes a matrix {@code [rows, depth]}, which may be used in place. So it needs the extra rows of
   * {@link Arithmetic#multiply}.
   */
  public static LeftFactors of(CpuResources cpu, Rows matrix, int rows, int depth) {
    return of(cpu, matrix, rows, depth, 1, rows);
  }

  /**
   * Does likewise for {@code count} matrices, each of which starts {@code step} rows further on.
   */
  public static LeftFactors of(
      CpuResources cpu, Rows matrices, int rows, int depth, int count, int step) {
    if (!cpu.arithmetic().takesLeftInPanels()) {
      return new LeftFactors(cpu, rows, depth, matrices, step, false);
    }
    LeftFactors factors = allocate(cpu, rows, depth, count);
    for (int index = 0; index < count; index++) {
      factors.fill(index, matrices.from(index * step, 0), false);
    }
    return factors;
  }

  /** Copies a matrix {@code [rows, depth]}, or one that is stored as its transpose. */
  public static LeftFactors copyOf(
      CpuResources cpu, Rows matrix, boolean transposed, int rows, int depth) {
    LeftFactors factors = allocate(cpu, rows, depth, 1);
    factors.fill(0, matrix, transposed);
    return factors;
  }

  /** Sets {@code out} to the product of one matrix and a panel, or adds the product to it. */
  public void multiply(int index, Rows panel, Rows out, boolean add) {
    multiply(index, rows, panel, out, add);
  }

  /** Does likewise with only the first rows of the matrix. */
  void multiply(int index, int wanted, Rows panel, Rows out, boolean add) {
    cpu.arithmetic().multiply(values.from(index * step, 0), wanted, depth, panel, out, add);
  }

  @Override
  public void close() {
    if (copied) {
      cpu.buffers().give(values.data());
    }
  }

  private static LeftFactors allocate(CpuResources cpu, int rows, int depth, int count) {
    int width = cpu.arithmetic().panelWidth();
    boolean inPanels = cpu.arithmetic().takesLeftInPanels();
    int step = inPanels ? Sizes.pieces(rows, width) * depth : Sizes.roundUp(rows, TILE_ROWS);
    int stride = inPanels ? width : Sizes.roundUp(depth, GAP) | GAP;
    return new LeftFactors(
        cpu, rows, depth, Rows.scratch(cpu.buffers(), count * step, stride), step, true);
  }

  private void fill(int index, Rows matrix, boolean transposed) {
    Rows target = values.from(index * step, 0);
    if (!cpu.arithmetic().takesLeftInPanels()) {
      matrix.copyBlock(transposed, 0, 0, rows, depth, target);
      return;
    }
    int width = values.stride();
    for (int first = 0; first < rows; first += width) {
      int used = Math.min(width, rows - first);
      matrix.copyBlock(!transposed, 0, first, depth, used, target.from(first / width * depth, 0));
    }
  }
}
