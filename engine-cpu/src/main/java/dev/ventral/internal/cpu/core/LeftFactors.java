package dev.ventral.internal.cpu.core;

/**
 * Matrices of one shape, laid out as the left factors of products. Close them to give their memory
 * back.
 */
public final class LeftFactors implements AutoCloseable {
  private final CpuResources cpu;
  private final int rows;
  private final int depth;
  private final int sliceDepth;
  private final int slices;
  private final Rows values;
  private final boolean copied;

  /** The rows of {@code values} from one slice to the next below it. */
  private final int step;

  /** The slices that lie side by side, so that shallow ones leave no gaps in the cache. */
  private final int abreast;

  private LeftFactors(
      CpuResources cpu, int rows, int depth, Rows values, int step, boolean copied) {
    this.cpu = cpu;
    this.rows = rows;
    this.depth = depth;
    this.values = values;
    this.step = step;
    this.copied = copied;
    sliceDepth = sliceDepth(cpu, depth);
    slices = Sizes.pieces(depth, sliceDepth);
    abreast = copied ? values.stride() / sliceDepth : 1;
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
    multiply(index, rows, panel, 0, out, add);
  }

  /** Sets {@code out} likewise, and meanwhile fetches the panel that follows this one in memory. */
  public void multiplyInTurn(int index, Rows panel, Rows out) {
    multiply(index, rows, panel, depth * panel.stride(), out, false);
  }

  /** Takes only the first rows of the matrix, and fetches as {@link Arithmetic#multiply} does. */
  void multiply(int index, int wanted, Rows panel, int ahead, Rows out, boolean add) {
    for (int slice = 0; slice < slices; slice++) {
      Rows part = panel.from(slice * sliceDepth, 0);
      cpu.arithmetic()
          .multiply(
              slice(index, slice), wanted, depthOf(slice), part, ahead, out, add || slice > 0);
    }
  }

  @Override
  public void close() {
    if (copied) {
      cpu.buffers().give(values.data());
    }
  }

  private static int sliceDepth(CpuResources cpu, int depth) {
    return Sizes.even(depth, cpu.arithmetic().leftLayout().sliceDepth());
  }

  private static LeftFactors allocate(CpuResources cpu, int rows, int depth, int count) {
    int sliceDepth = sliceDepth(cpu, depth);
    int step = Sizes.roundUp(rows, Arithmetic.TILE_ROWS);
    int stride = cpu.arithmetic().leftLayout().suitableStride(sliceDepth);
    int height = Sizes.pieces(count * Sizes.pieces(depth, sliceDepth), stride / sliceDepth) * step;
    return new LeftFactors(
        cpu, rows, depth, Rows.scratch(cpu.buffers(), height, stride), step, true);
  }

  private void fill(int index, Rows matrix, boolean transposed) {
    for (int slice = 0; slice < slices; slice++) {
      matrix.copyBlock(
          transposed, 0, slice * sliceDepth, rows, depthOf(slice), slice(index, slice));
    }
  }

  private Rows slice(int index, int slice) {
    int place = index * slices + slice;
    return values.from(place / abreast * step, place % abreast * sliceDepth);
  }

  private int depthOf(int slice) {
    return Math.min(sliceDepth, depth - slice * sliceDepth);
  }
}
