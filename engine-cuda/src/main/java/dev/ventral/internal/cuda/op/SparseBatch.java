package dev.ventral.internal.cuda.op;

import dev.ventral.engine.HostArray;
import dev.ventral.engine.Shape;
import dev.ventral.engine.SparseArray;
import dev.ventral.internal.cuda.device.Buffer;
import dev.ventral.internal.cuda.device.CudaStream;
import dev.ventral.internal.kernels.CudaKernel;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Sparse items: for each row a span (start and count) of the batch's entries (column and value).
 *
 * <p>Rows may leave gaps between them. So a kernel can give each row fixed room, and the host never
 * has to wait to learn how many entries there are.
 */
public final class SparseBatch implements Batch {
  static final int PAIR_BYTES = 8;

  private final List<Shape> shapes;
  private final long[] firstRows;
  private final long[] firstEntries;
  private final int widest;
  private final Buffer spans;
  private final Buffer entries;

  /** Allocates a batch with room for so many entries in each item. */
  SparseBatch(OpContext context, List<Shape> shapes, IntToLongFunction room, int widest) {
    int items = shapes.size();
    this.shapes = shapes;
    this.firstRows = Batch.starts(items, item -> shapes.get(item).rows());
    this.firstEntries = Batch.starts(items, room);
    this.widest = widest;
    this.entries = context.words(2L * OpContext.counted(firstEntries[items], "sparse entries"));
    this.spans = context.words(2 * firstRows[items]);
  }

  /** Allocates a batch in which every row of an item has room for the same number of entries. */
  static SparseBatch withRoom(OpContext context, List<Shape> shapes, IntUnaryOperator perRow) {
    return new SparseBatch(
        context,
        shapes,
        item -> (long) shapes.get(item).rows() * perRow.applyAsInt(item),
        IntStream.range(0, shapes.size()).map(perRow).max().orElse(0));
  }

  static SparseBatch upload(OpContext context, List<SparseArray> items) {
    SparseBatch batch =
        new SparseBatch(
            context,
            items.stream().map(SparseArray::shape).toList(),
            item -> items.get(item).entries(),
            items.stream().mapToInt(SparseBatch::checkedWidest).max().orElse(0));
    for (int item = 0; item < items.size(); item++) {
      batch.send(context.stream(), item, items.get(item));
    }
    return batch;
  }

  /** Returns the address of an item's first span. */
  long spans(int item) {
    return spans.address() + firstRows[item] * PAIR_BYTES;
  }

  Buffer entries() {
    return entries;
  }

  long firstEntry(int item) {
    return firstEntries[item];
  }

  /** Returns the most entries that an item can have. */
  int room(int item) {
    return (int) (firstEntries[item + 1] - firstEntries[item]);
  }

  /** Returns the most entries that any row can have. */
  int widest() {
    return widest;
  }

  @Override
  public List<Shape> shapes() {
    return shapes;
  }

  @Override
  public List<Buffer> buffers() {
    return List.of(spans, entries);
  }

  @Override
  public Supplier<HostArray> fetch(int item, List<CudaStream.Download> downloads) {
    int[] spanPairs = fetchPairs(spans(item), shape(item).rows(), downloads);
    int[] entryPairs = fetchPairs(entryAddress(item), room(item), downloads);
    return () -> unpack(item, spanPairs, entryPairs);
  }

  private SparseArray unpack(int item, int[] spanPairs, int[] entryPairs) {
    int rows = shape(item).rows();
    int[] starts = new int[rows + 1];
    for (int row = 0; row < rows; row++) {
      starts[row + 1] = starts[row] + spanPairs[2 * row + 1];
    }
    int[] columns = new int[starts[rows]];
    float[] values = new float[starts[rows]];
    for (int row = 0; row < rows; row++) {
      int pair = 2 * (int) (spanPairs[2 * row] - firstEntry(item));
      for (int entry = starts[row]; entry < starts[row + 1]; entry++) {
        columns[entry] = entryPairs[pair++];
        values[entry] = Float.intBitsToFloat(entryPairs[pair++]);
      }
    }
    return SparseArray.of(shape(item), starts, columns, values);
  }

  @Override
  public DenseBatch dense(OpContext context) {
    DenseBatch dense = DenseBatch.zeros(context, shapes);
    dense.convert(context, CudaKernel.EXPAND, this);
    return dense;
  }

  @Override
  public SparseBatch sparse(OpContext context) {
    return this;
  }

  private long entryAddress(int item) {
    return entries.address() + firstEntry(item) * PAIR_BYTES;
  }

  private void send(CudaStream stream, int item, SparseArray array) {
    int[] starts = array.starts();
    int shift = (int) firstEntry(item);
    stream.upload(
        spans(item),
        starts.length - 1,
        PAIR_BYTES,
        (pinned, first, count) -> {
          for (int row = first; row < first + count; row++) {
            pinned.putInt(shift + starts[row]).putInt(starts[row + 1] - starts[row]);
          }
        });
    stream.upload(
        entryAddress(item),
        array.entries(),
        PAIR_BYTES,
        (pinned, first, count) -> {
          for (int entry = first; entry < first + count; entry++) {
            pinned.putInt(array.columns()[entry]).putFloat(array.values()[entry]);
          }
        });
  }

  private static int[] fetchPairs(long address, int pairs, List<CudaStream.Download> downloads) {
    int[] words = new int[Math.multiplyExact(2, pairs)];
    downloads.add(
        new CudaStream.Download(
            address,
            words.length,
            Integer.BYTES,
            (pinned, first, count) -> pinned.asIntBuffer().get(words, first, count)));
    return words;
  }

  /** On the device a stray column would be a wild access, and a repeated one a lost update. */
  private static int checkedWidest(SparseArray array) {
    array.validate();
    int[] starts = array.starts();
    int widest = 0;
    for (int row = 1; row < starts.length; row++) {
      widest = Math.max(widest, starts[row] - starts[row - 1]);
    }
    return widest;
  }
}
