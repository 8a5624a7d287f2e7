package dev.ventral.internal.cuda.op;

import dev.ventral.engine.HostArray;
import dev.ventral.engine.Shape;
import dev.ventral.engine.SparseArray;
import dev.ventral.internal.cuda.device.Buffer;
import dev.ventral.internal.cuda.device.CudaStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** The items of a tensor, packed one after another in device memory. */
public sealed interface Batch permits DenseBatch, SparseBatch {
  /** One item of a batch. */
  record Item(Batch batch, int index) {
    /** Returns the items of a batch. */
    public static List<Item> allOf(Batch batch) {
      return IntStream.range(0, batch.items()).mapToObj(index -> new Item(batch, index)).toList();
    }

    /** Waits once, and returns items as they are stored. */
    public static List<HostArray> read(CudaStream stream, List<Item> items) {
      List<CudaStream.Download> downloads = new ArrayList<>();
      List<Supplier<HostArray>> arrays =
          items.stream().map(item -> item.batch.fetch(item.index, downloads)).toList();
      stream.download(downloads);
      return arrays.stream().map(Supplier::get).toList();
    }

    /** Returns the extents. */
    public Shape shape() {
      return batch.shape(index);
    }

    /** Returns the memory of the values, or of the room for entries. */
    public long bytes() {
      return batch instanceof SparseBatch sparse
          ? (long) SparseBatch.PAIR_BYTES * sparse.room(index)
          : Float.BYTES * shape().size();
    }

    boolean follows(Item other) {
      return batch == other.batch && index == other.index + 1;
    }
  }

  /** Returns the shape of each item. */
  List<Shape> shapes();

  /** Returns the memory that the batch occupies. */
  List<Buffer> buffers();

  /**
   * Lists the downloads of one item, and returns what gives it as it is stored once they are made.
   */
  Supplier<HostArray> fetch(int item, List<CudaStream.Download> downloads);

  /** Returns the same values stored densely. */
  DenseBatch dense(OpContext context);

  /** Returns the same values stored sparsely. */
  SparseBatch sparse(OpContext context);

  /** Uploads arrays, which stay sparse if all of them are. */
  static Batch upload(OpContext context, List<? extends HostArray> items) {
    return items.stream().allMatch(SparseArray.class::isInstance)
        ? SparseBatch.upload(context, items.stream().map(HostArray::sparse).toList())
        : DenseBatch.upload(context, items);
  }

  /** Returns the number of items. */
  default int items() {
    return shapes().size();
  }

  /** Returns the shape of one item. */
  default Shape shape(int item) {
    return shapes().get(item);
  }

  /** Returns the largest of some measure of the items' shapes, or 0 if there are none. */
  default long most(ToLongFunction<Shape> measure) {
    return shapes().stream().mapToLong(measure).max().orElse(0);
  }

  /** Returns where each item starts when packed, and lastly the total. */
  static long[] starts(int items, IntToLongFunction size) {
    long[] starts = new long[items + 1];
    for (int item = 0; item < items; item++) {
      starts[item + 1] = starts[item] + size.applyAsLong(item);
    }
    return starts;
  }
}
