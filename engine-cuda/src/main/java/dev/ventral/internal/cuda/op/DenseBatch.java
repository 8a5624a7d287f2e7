package dev.ventral.internal.cuda.op;

import dev.ventral.engine.Array;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Shape;
import dev.ventral.internal.cuda.device.Buffer;
import dev.ventral.internal.cuda.device.CudaStream;
import dev.ventral.internal.cuda.device.Grid;
import dev.ventral.internal.kernels.CudaKernel;
import java.util.List;
import java.util.function.Supplier;

/** Row-major items with no gaps, so that matrices of one width are together one matrix. */
public final class DenseBatch implements Batch {
  private final List<Shape> shapes;
  private final long[] starts;
  private final Buffer values;

  private DenseBatch(OpContext context, List<Shape> shapes) {
    this.shapes = shapes;
    this.starts = Batch.starts(shapes.size(), item -> shapes.get(item).size());
    this.values = context.words(size());
  }

  static DenseBatch allocate(OpContext context, List<Shape> shapes) {
    return new DenseBatch(context, shapes);
  }

  static DenseBatch zeros(OpContext context, List<Shape> shapes) {
    DenseBatch batch = allocate(context, shapes);
    context.stream().fill(batch.values.address(), 0, batch.size());
    return batch;
  }

  static DenseBatch upload(OpContext context, List<? extends HostArray> items) {
    DenseBatch batch = allocate(context, items.stream().map(HostArray::shape).toList());
    for (int item = 0; item < items.size(); item++) {
      context.stream().upload(batch.address(item), items.get(item).dense().data());
    }
    return batch;
  }

  Buffer values() {
    return values;
  }

  /** Returns the number of values in all items. */
  long size() {
    return starts[shapes.size()];
  }

  /** Returns the number of values before an item. */
  long start(int item) {
    return starts[item];
  }

  long address(int item) {
    return values.word(starts[item]);
  }

  @Override
  public List<Shape> shapes() {
    return shapes;
  }

  @Override
  public List<Buffer> buffers() {
    return List.of(values);
  }

  @Override
  public Supplier<HostArray> fetch(int item, List<CudaStream.Download> downloads) {
    Array array = Array.zeros(shape(item));
    float[] data = array.data();
    downloads.add(
        new CudaStream.Download(
            address(item),
            data.length,
            Float.BYTES,
            (pinned, first, count) -> pinned.asFloatBuffer().get(data, first, count)));
    return () -> array;
  }

  @Override
  public DenseBatch dense(OpContext context) {
    return this;
  }

  @Override
  public SparseBatch sparse(OpContext context) {
    SparseBatch sparse = SparseBatch.withRoom(context, shapes, item -> shape(item).columns());
    convert(context, CudaKernel.COMPRESS, sparse);
    return sparse;
  }

  /** Runs a kernel that copies between this batch and its sparse twin. */
  void convert(OpContext context, CudaKernel kernel, SparseBatch twin) {
    StructArray table =
        StructArray.of(
            items(),
            item ->
                new long[] {
                  address(item),
                  twin.spans(item),
                  shape(item).rows(),
                  shape(item).columns(),
                  twin.firstEntry(item)
                });
    context.launchEach(
        kernel, table, context.striding(Grid.ofWarps(most(Shape::rows))), twin.entries());
  }
}
