package dev.ventral.internal.cpu.core;

/**
 * Matrices of one shape, laid out as the left factors of products. Close them to give their memory
 * back.
 */
public final class LeftFactors implements AutoCloseable {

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
    if (cpu.arithmetic().leftLayout().holds(matrices, depth)) {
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
    LeftLayout layout = cpu.arithmetic().leftLayout();
    int step = layout.height(rows, depth, width);
    int stride = layout.stride(depth, width);
    return new LeftFactors(
        cpu, rows, depth, Rows.scratch(cpu.buffers(), count * step, stride), step, true);
  }

  private void fill(int index, Rows matrix, boolean transposed) {
    cpu.arithmetic()
        .leftLayout()
        .fill(matrix, transposed, rows, depth, values.from(index * step, 0));
  }
}
