package dev.ventral.internal.cuda.op;

import dev.ventral.engine.Shape;
import dev.ventral.engine.op.Window;
import dev.ventral.internal.cuda.device.Buffer;
import java.util.function.IntToLongFunction;

/** The table of {@code window.cuh}, which numbers the windows of a batch of maps. */
final class Maps {
  /** The size of one record. */
  static final int RECORD_BYTES = 12 * Long.BYTES;

  private final Window window;
  private final StructArray table = new StructArray();
  private int windows;
  private long values;

  Maps(Window window) {
    this.window = window;
  }

  /** Lists every window of a batch, given the address of each item's values or spans. */
  static Maps of(Batch batch, IntToLongFunction address, Window window) {
    Maps maps = new Maps(window);
    for (int item = 0; item < batch.items(); item++) {
      maps.add(address.applyAsLong(item), batch.shape(item));
    }
    return maps;
  }

  /** Adds every window of a map. */
  void add(long address, Shape shape) {
    add(address, shape, 0, window.over(shape).rows());
  }

  /** Adds the windows of a map that a device array of {@code count} positions names. */
  void add(long address, Shape shape, long positions, int count) {
    boolean isMap = shape.rank() == 3;
    int height = isMap ? shape.extent(0) : shape.rows();
    int width = isMap ? shape.extent(1) : 1;
    OpContext.counted((long) width * shape.columns(), "values in a row of a map");
    table.add(
        address,
        positions,
        windows,
        values,
        height,
        width,
        shape.columns(),
        window.count(height),
        window.count(width),
        window.side(),
        window.stride(),
        window.padBefore());
    windows = OpContext.counted((long) windows + count, "windows");
    values += (long) count * window.over(shape).columns();
  }

  int count() {
    return table.records();
  }

  int windows() {
    return windows;
  }

  Buffer upload(OpContext context) {
    return context.upload(table);
  }
}
