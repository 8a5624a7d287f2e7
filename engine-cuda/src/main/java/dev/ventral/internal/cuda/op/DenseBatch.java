package dev.ventral.internal.cuda.op;

import dev.ventral.engine.Array;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Shape;
import dev.ventral.internal.cuda.device.Buffer;
import dev.ventral.internal.cuda.device.Grid;
import dev.ventral.internal.cuda.device.Lane;
import dev.ventral.internal.kernels.Kernel;
import java.util.List;

/** Row-major items with no gaps, so that matrices of one width are together one matrix. */
public final class DenseBatch implements Batch {
  private final List<Shape> shapes;
  private final long[] starts;
  private final Buffer values;

  private DenseBatch(Work work, List<Shape> shapes) {
    this.shapes = shapes;
    this.starts = Batch.starts(shapes.size(), item -> shapes.get(item).size());
    this.values = work.words(size());
  }

  static DenseBatch allocate(Work work, List<Shape> shapes) {
    return new DenseBatch(work, shapes);
  }

  static DenseBatch zeros(Work work, List<Shape> shapes) {
    DenseBatch batch = allocate(work, shapes);
    work.lane().fill(batch.values.address(), 0, batch.size());
    return batch;
  }

  static DenseBatch upload(Work work, List<? extends HostArray> items) {
    DenseBatch batch = allocate(work, items.stream().map(HostArray::shape).toList());
    for (int item = 0; item < items.size(); item++) {
      work.lane().upload(batch.address(item), items.get(item).dense().data());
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
  public Array read(Lane lane, int item) {
    Array array = Array.zeros(shape(item));
    float[] data = array.data();
    lane.download(
        address(item),
        data.length,
        Float.BYTES,
        (pinned, first, count) -> pinned.asFloatBuffer().get(data, first, count));
    return array;
  }

  @Override
  public DenseBatch dense(Work work) {
    return this;
  }

  @Override
  public SparseBatch sparse(Work work) {
    SparseBatch sparse = SparseBatch.withRoom(work, shapes, item -> shape(item).columns());
    convert(work, Kernel.COMPRESS, sparse);
    return sparse;
  }

  /** Runs a kernel that copies between this batch and its sparse twin. */
  void convert(Work work, Kernel kernel, SparseBatch twin) {
    Table table =
        Table.of(
            items(),
            item ->
                new long[] {
                  address(item),
                  twin.spans(item),
                  shape(item).rows(),
                  shape(item).columns(),
                  twin.firstEntry(item)
                });
    work.launchEach(kernel, table, work.striding(Grid.ofWarps(most(Shape::rows))), twin.entries());
  }
}
