package dev.ventral.internal.cuda.op;

import dev.ventral.engine.Shape;
import dev.ventral.engine.op.Pool;
import dev.ventral.engine.op.PoolCells;
import dev.ventral.engine.op.PoolPyramid;
import dev.ventral.engine.op.Window;
import dev.ventral.internal.cuda.device.Buffer;
import dev.ventral.internal.cuda.device.Grid;
import dev.ventral.internal.kernels.CudaKernel;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Pooling over sliding windows, cells and pyramids. */
final class Pooling {
  private static final int CELL_THREADS = 128;

  private Pooling() {}

  static Operation.Dense sliding(Pool op) {
    return (work, inputs, output) -> {
      DenseBatch first = inputs.get(0);
      StructArray items =
          StructArray.of(
              output.items(),
              item -> {
                Shape map = first.shape(item);
                Shape pooled = output.shape(item);
                return new long[] {
                  first.start(item),
                  map.extent(0),
                  map.extent(1),
                  map.columns(),
                  output.address(item),
                  pooled.size(),
                  pooled.extent(1)
                };
              });
      StructArray addresses =
          StructArray.of(inputs.size(), input -> new long[] {inputs.get(input).values().address()});
      Window window = op.window();
      work.launchEach(
          CudaKernel.POOL,
          items,
          work.striding(Grid.ofThreads(output.most(Shape::size))),
          work.upload(addresses),
          inputs.size(),
          window.side(),
          window.stride(),
          window.padBefore(),
          Codes.of(op.reduction()));
    };
  }

  static Operation cells(PoolCells op) {
    return (work, inputs, shapes) -> {
      SparseBatch codes = inputs.get(0).sparse(work);
      int widest = Math.max(1, codes.widest());
      double slots = Math.pow(op.side(), 2) * widest;
      IntUnaryOperator room = item -> (int) Math.min(slots, shapes.get(0).get(item).columns());
      SparseBatch cells = SparseBatch.withRoom(work, shapes.get(0), room);
      StructArray items =
          StructArray.of(
              codes.items(),
              item -> {
                Shape map = codes.shape(item);
                Shape pooled = cells.shape(item);
                return new long[] {
                  codes.spans(item),
                  map.extent(1),
                  map.columns(),
                  cells.spans(item),
                  pooled.rows(),
                  pooled.extent(1),
                  cells.firstEntry(item),
                  room.applyAsInt(item)
                };
              });
      Grid grid = Grid.ofThreads(cells.most(Shape::rows) * Grid.WARP, CELL_THREADS);
      work.launchEach(
          CudaKernel.POOL_CELLS,
          items,
          work.striding(grid),
          codes.entries(),
          widest,
          op.side(),
          op.padding(),
          cells.entries());
      return List.of(cells);
    };
  }

  static Operation pyramid(PoolPyramid op) {
    return (work, inputs, shapes) -> {
      SparseBatch codes = inputs.get(0).sparse(work);
      DenseBatch pooled = DenseBatch.zeros(work, shapes.get(0));
      StructArray items =
          StructArray.of(
              codes.items(),
              item -> {
                Shape map = codes.shape(item);
                return new long[] {
                  codes.spans(item),
                  map.extent(0),
                  map.extent(1),
                  map.columns(),
                  pooled.address(item)
                };
              });
      List<Integer> grids = op.grids();
      Buffer sides =
          work.upload(StructArray.of(grids.size(), level -> new long[] {grids.get(level)}));
      work.launchEach(
          CudaKernel.POOL_PYRAMID,
          items,
          work.striding(Grid.ofThreads(codes.most(Shape::rows))),
          codes.entries(),
          sides,
          grids.size(),
          op.floor());
      return List.of(pooled);
    };
  }
}
