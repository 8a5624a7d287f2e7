package dev.ventral.internal.cuda.op;

import dev.ventral.engine.Shape;
import dev.ventral.internal.cuda.device.Buffer;
import dev.ventral.internal.cuda.device.Grid;
import dev.ventral.internal.kernels.CudaKernel;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;

/** Copies items of batches into a new one, within the device. It is sparse if they all are. */
public final class Packing {
  private Packing() {}

  /**
   * Copies items, one after another.
   *
   * @param shapes those of the items, or the one shape of them all stacked
   */
  public static Batch copy(OpContext context, List<Batch.Item> items, List<Shape> shapes) {
    if (!items.stream().allMatch(item -> item.batch() instanceof SparseBatch)) {
      return copyDense(context, items, shapes);
    }
    SparseRuns runs = new SparseRuns(context, items);
    return runs.pack(
        shapes, items.stream().mapToInt(item -> sparse(item).room(item.index())).toArray());
  }

  /**
   * Copies a batch. If it is sparse, waits to learn how many entries it has, and leaves no gaps.
   */
  public static Batch compact(OpContext context, Batch batch) {
    List<Batch.Item> items = Batch.Item.allOf(batch);
    if (batch instanceof DenseBatch) {
      return copyDense(context, items, batch.shapes());
    }
    SparseRuns runs = new SparseRuns(context, items);
    return runs.pack(batch.shapes(), runs.readTotals());
  }

  private static DenseBatch copyDense(
      OpContext context, List<Batch.Item> items, List<Shape> shapes) {
    IdentityHashMap<Batch, DenseBatch> expanded = new IdentityHashMap<>();
    DenseBatch copy = DenseBatch.allocate(context, shapes);
    long target = copy.values().address();
    for (int first = 0, end; first < items.size(); first = end) {
      // Neighbours in one batch take one copy.
      end = first + 1;
      while (end < items.size() && items.get(end).follows(items.get(end - 1))) {
        end++;
      }
      Batch.Item item = items.get(first);
      DenseBatch source = expanded.computeIfAbsent(item.batch(), batch -> batch.dense(context));
      long address = source.address(item.index());
      long bytes = source.address(item.index() + end - first) - address;
      context.stream().copy(address, target, bytes);
      target += bytes;
    }
    return copy;
  }

  private static SparseBatch sparse(Batch.Item item) {
    return (SparseBatch) item.batch();
  }

  /** The runs of {@code pack.cu}, one for each item, with their entries counted. */
  private static final class SparseRuns {
    private final OpContext context;
    private final List<Batch.Item> items;
    private final long[] firstRows;
    private final Buffer offsets;
    private final Buffer totals;

    SparseRuns(OpContext context, List<Batch.Item> items) {
      this.context = context;
      this.items = items;
      this.firstRows = Batch.starts(items.size(), run -> items.get(run).shape().rows());
      this.offsets = context.words(firstRows[items.size()]);
      this.totals = context.words(items.size());
      context.launchEach(
          CudaKernel.PACK_OFFSETS,
          table(Buffer.NONE.address(), new long[items.size()]),
          Grid.ofBlocks(items.isEmpty() ? 0 : 1, Grid.WARP),
          totals);
    }

    int[] readTotals() {
      int[] entries = new int[items.size()];
      context.stream()
          .download(
              totals.address(),
              entries.length,
              Integer.BYTES,
              (pinned, first, count) -> pinned.asIntBuffer().get(entries, first, count));
      Arrays.setAll(
          entries,
          run -> Math.min(entries[run], sparse(items.get(run)).room(items.get(run).index())));
      return entries;
    }

    SparseBatch pack(List<Shape> shapes, int[] rooms) {
      long[] firstEntries = Batch.starts(rooms.length, run -> rooms[run]);
      boolean stacked = shapes.size() != rooms.length;
      SparseBatch packed =
          new SparseBatch(
              context,
              shapes,
              item -> stacked ? firstEntries[rooms.length] : rooms[item],
              items.stream().mapToInt(item -> sparse(item).widest()).max().orElse(0));
      int mostRows = items.stream().mapToInt(item -> item.shape().rows()).max().orElse(0);
      context.launchEach(
          CudaKernel.PACK_ROWS,
          table(packed.spans(0), firstEntries),
          context.striding(Grid.ofWarps(mostRows)),
          packed.entries());
      return packed;
    }

    private StructArray table(long packedSpans, long[] firstEntries) {
      return StructArray.of(
          items.size(),
          run -> {
            Batch.Item item = items.get(run);
            return new long[] {
              sparse(item).spans(item.index()),
              sparse(item).entries().address(),
              item.shape().rows(),
              offsets.word(firstRows[run]),
              packedSpans + firstRows[run] * SparseBatch.PAIR_BYTES,
              firstEntries[run]
            };
          });
    }
  }
}
