package dev.ventral.internal.cuda.op;

import dev.ventral.engine.Shape;
import dev.ventral.engine.op.MatMul;
import dev.ventral.engine.op.Reduce;
import dev.ventral.internal.cuda.device.Buffer;
import dev.ventral.internal.cuda.device.Grid;
import dev.ventral.internal.cuda.driver.Blas;
import dev.ventral.internal.kernels.CudaKernel;
import java.util.List;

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
                op.transposeLeft() ? left.shape(item).rows() : left.shape(item).columns()));
      }
    };
  }

  static Operation.Dense reduce(Reduce op) {
    int reduction = Codes.of(op.reduction());
    return (context, inputs, output) -> {
      DenseBatch input = inputs.get(0);
      List<Shape> shapes = input.shapes();
      if (op.axis() == Reduce.Axis.COLUMNS) {
        context.launchEach(
            CudaKernel.REDUCE_EACH_ROW,
            table(input, shapes, output),
            blockForEachRow(context, shapes),
            reduction);
      } else if (shapes.stream().allMatch(shape -> shape.columns() == 1)) {
        // Read as a row, a lone column keeps every lane busy.
        List<Shape> rows = shapes.stream().map(shape -> Shape.of(1, shape.rows())).toList();
        context.launchEach(
            CudaKernel.REDUCE_EACH_ROW,
            table(input, rows, output),
            blockForEachRow(context, rows),
            reduction);
      } else {
        Grid grid =
            Grid.ofBlocks(
                Grid.pieces(input.most(Shape::columns), Grid.WARP),
                Grid.blockOf(input.most(Shape::rows) * Grid.WARP / VALUES_PER_THREAD, MAX_THREADS));
        context.launchEach(
            CudaKernel.REDUCE_EACH_COLUMN,
            table(input, shapes, output),
            context.striding(grid),
            reduction);
      }
    };
  }

  static Operation.Dense normalize() {
    return (context, inputs, output) ->
        context.launchEach(
            CudaKernel.NORMALIZE,
            table(inputs.get(0), output.shapes(), output),
            blockForEachRow(context, output.shapes()));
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

  private static StructArray table(DenseBatch input, List<Shape> shapes, DenseBatch output) {
    return StructArray.of(
        shapes.size(),
        item ->
            new long[] {
              input.address(item),
              shapes.get(item).rows(),
              shapes.get(item).columns(),
              output.address(item)
            });
  }

  private static Grid blockForEachRow(OpContext context, List<Shape> shapes) {
    int rows = shapes.stream().mapToInt(Shape::rows).max().orElse(0);
    int columns = shapes.stream().mapToInt(Shape::columns).max().orElse(0);
    return context.striding(
        Grid.ofBlocks(rows, Grid.blockOf(columns / VALUES_PER_THREAD, MAX_THREADS)));
  }
}
