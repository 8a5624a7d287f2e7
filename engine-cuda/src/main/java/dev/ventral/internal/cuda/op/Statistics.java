package dev.ventral.internal.cuda.op;

import dev.ventral.engine.Shape;
import dev.ventral.internal.cuda.device.Buffer;
import dev.ventral.internal.cuda.device.Grid;
import dev.ventral.internal.kernels.CudaKernel;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** The sums of a dictionary update. The sizes here are those of {@code statistics.cu}. */
final class Statistics implements Operation {
  private static final int THREADS = 256;
  private static final int DENSE_BAND = 128;
  private static final int SPARSE_BAND = 1024;

  /** More segments sort faster, but take longer to place and need a cursor for every atom. */
  private static final int MAX_SEGMENTS = 1024;

  private static final int MAX_CURSORS = 1 << 23;

  @Override
  public List<Batch> run(OpContext context, List<Batch> inputs, List<List<Shape>> shapes) {
    Batch signals = inputs.get(0);
    IntPredicate staysSparse = item -> context.routes().staysSparse(signals, item);
    Batch expanded =
        IntStream.range(0, signals.items()).allMatch(staysSparse)
            ? signals
            : signals.dense(context);
    SparseBatch codes = inputs.get(1).sparse(context);
    List<DenseBatch> outputs =
        shapes.stream().map(output -> DenseBatch.allocate(context, output)).toList();
    for (int item = 0; item < codes.items(); item++) {
      Users users = Users.of(context, codes, item, outputs.get(2).address(item));
      users.sum(context, codes, item, outputs.get(0).address(item));
      users.sum(
          context, staysSparse.test(item) ? signals : expanded, item, outputs.get(1).address(item));
    }
    return List.copyOf(outputs);
  }

  /**
   * The transposed codes: for each atom a span of the rows that use it, with their coefficients.
   */
  private record Users(Buffer lists, Buffer entries, int atoms) {
    static Users of(OpContext context, SparseBatch codes, int item, long uses) {
      int rows = OpContext.counted(codes.shape(item).rows(), "codes");
      int atoms = codes.shape(item).columns();
      int mostSegments = Math.min(MAX_SEGMENTS, 1 + MAX_CURSORS / (atoms + 1));
      int segmentRows = (int) Math.max(16, Grid.pieces(rows, mostSegments));
      int segments = (int) Grid.pieces(rows, segmentRows);
      Buffer cursors = context.zeros((long) segments * atoms);
      Users users =
          new Users(context.words(2L * atoms), context.words(2L * codes.room(item)), atoms);

      long spans = codes.spans(item);
      context.launch(
          CudaKernel.STATISTICS_COUNT,
          Grid.ofThreads(rows),
          spans,
          codes.entries(),
          rows,
          segmentRows,
          atoms,
          cursors);
      context.launch(
          CudaKernel.STATISTICS_PLACE,
          Grid.ofThreads(atoms, Grid.WARP),
          cursors,
          segments,
          atoms,
          context.zeros(1),
          users.lists,
          uses);
      context.launch(
          CudaKernel.STATISTICS_SORT,
          Grid.ofWarps(segments),
          spans,
          codes.entries(),
          rows,
          segmentRows,
          atoms,
          cursors,
          users.lists,
          users.entries);
      return users;
    }

    /** Writes, for each atom, the sum of its users' rows times their coefficients. */
    void sum(OpContext context, Batch rows, int item, long sums) {
      int length = rows.shape(item).columns();
      if (rows instanceof SparseBatch sparse) {
        context.launch(
            CudaKernel.STATISTICS_SPARSE,
            grid(length, SPARSE_BAND),
            lists,
            entries,
            atoms,
            sparse.spans(item),
            sparse.entries(),
            length,
            sums);
      } else {
        context.launch(
            CudaKernel.STATISTICS_DENSE,
            grid(length, DENSE_BAND),
            lists,
            entries,
            atoms,
            rows.dense(context).address(item),
            length,
            sums);
      }
    }

    private Grid grid(int length, int band) {
      return Grid.ofBlocks(atoms * Grid.pieces(length, band), THREADS);
    }
  }
}
