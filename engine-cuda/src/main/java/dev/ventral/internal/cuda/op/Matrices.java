package dev.ventral.internal.cuda.op;

import dev.ventral.engine.Shape;
import dev.ventral.engine.op.MatMul;
import dev.ventral.engine.op.Reduce;
import dev.ventral.internal.cuda.device.Buffer;
import dev.ventral.internal.cuda.device.Grid;
import dev.ventral.internal.cuda.driver.Blas;
import dev.ventral.internal.kernels.CudaKernel;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/** Operations that read their inputs as matrices. */
final class Matrices {
  private static final int MAX_THREADS = 1024;
  private static final int VALUES_PER_THREAD = 8;

  private Matrices() {}

  static Operation.Dense multiply(MatMul op) {
    return (context, inputs, product) -> {
      DenseBatch left = inputs.get(0);
      for (int item = 0; item < product.items(); item++) {
        context.multiply(
            new Blas.Product(
                left.address(item),
                op.transposeLeft(),
                inputs.get(1).address(item),
                op.transposeRight(),
                product.address(item),
                product.shape(item).rows(),
                product.shape(item).columns(),
                op.transposeLeft() ? left.shape(item).rows() : left.shape(item).columns()),
            op.exact());
      }
    };
  }

  static Operation.Dense reduce(Reduce op) {
    int reduction = Codes.of(op.reduction());
    return (context, inputs, output) ->
        launchByItem(
            context,
            inputs.get(0),
            output,
            shape -> {
              if (op.axis() == Reduce.Axis.COLUMNS) {
                return byRows(CudaKernel.REDUCE_EACH_ROW, shape);
              }
              // Read as a row, a lone column keeps every lane busy.
              return shape.columns() == 1
                  ? byRows(CudaKernel.REDUCE_EACH_ROW, Shape.of(1, shape.rows()))
                  : byColumns(CudaKernel.REDUCE_EACH_COLUMN, shape);
            },
            reduction);
  }

  static Operation.Dense normalize() {
    return (context, inputs, output) ->
        launchByItem(context, inputs.get(0), output, shape -> byRows(CudaKernel.NORMALIZE, shape));
  }

  /** Returns the transpose of a matrix, whose rows are filled up with zeros to {@code stride}. */
  static Buffer transpose(OpContext context, Buffer matrix, int rows, int columns, int stride) {
    Buffer transposed = context.words((long) columns * stride);
    Grid tiles =
        Grid.ofBlocks(
            Grid.pieces(stride, Grid.WARP) * Grid.pieces(columns, Grid.WARP), 4 * Grid.WARP);
    context.launch(CudaKernel.TRANSPOSE, tiles, matrix, rows, columns, transposed, stride);
    return transposed;
  }

  private static Sweep byRows(CudaKernel kernel, Shape matrix) {
    int threads = threadsFor(matrix.columns() / VALUES_PER_THREAD);
    return new Sweep(new Launch(kernel, threads), matrix, matrix.rows());
  }

  private static Sweep byColumns(CudaKernel kernel, Shape matrix) {
    int threads = threadsFor((long) matrix.rows() * Grid.WARP / VALUES_PER_THREAD);
    return new Sweep(new Launch(kernel, threads), matrix, Grid.pieces(matrix.columns(), Grid.WARP));
  }

  /** Blocks come in powers of two, so that items of similar shapes share a launch. */
  private static int threadsFor(long wanted) {
    return Integer.highestOneBit(2 * Grid.blockOf(wanted, MAX_THREADS) - 1);
  }

  /** The size of a block sets the order of its sums, so each item gets the size that suits it. */
  private static void launchByItem(
      OpContext context,
      DenseBatch input,
      DenseBatch output,
      Function<Shape, Sweep> sweepOf,
      Object... rest) {
    Map<Launch, StructArray> tables = new LinkedHashMap<>();
    Map<Launch, Long> blocks = new HashMap<>();
    for (int item = 0; item < input.items(); item++) {
      Sweep sweep = sweepOf.apply(input.shape(item));
      tables
          .computeIfAbsent(sweep.launch, launch -> new StructArray())
          .add(
              input.address(item),
              sweep.matrix.rows(),
              sweep.matrix.columns(),
              output.address(item));
      blocks.merge(sweep.launch, sweep.blocks, Math::max);
    }
    tables.forEach(
        (launch, table) -> {
          Grid grid = Grid.ofBlocks(blocks.getOrDefault(launch, 0L), launch.threads);
          context.launchEach(launch.kernel, table, context.striding(grid), rest);
        });
  }

  private record Launch(CudaKernel kernel, int threads) {}

  /** How one item is gone through: by which launch, as what matrix, and in how many blocks. */
  private record Sweep(Launch launch, Shape matrix, long blocks) {}
}
