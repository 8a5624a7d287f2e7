package dev.ventral.internal.cuda.op;

import dev.ventral.engine.HostArray;
import dev.ventral.engine.Shape;
import dev.ventral.engine.SparseArray;
import dev.ventral.internal.cuda.device.Buffer;
import dev.ventral.internal.cuda.device.CudaStream;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.function.ToLongFunction;

/** The items of a tensor, packed one after another in device memory. */
public sealed interface Batch permits DenseBatch, SparseBatch {
  /** Returns the shape of each item. */
  List<Shape> shapes();

  /** Returns the memory that the batch occupies. */
  List<Buffer> buffers();

  /** Waits for one item, and returns it as it is stored. */
  HostArray read(CudaStream stream, int item);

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
