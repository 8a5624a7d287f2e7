package dev.ventral.internal.cuda;

import dev.ventral.engine.HostArray;
import dev.ventral.engine.ResidentArray;
import dev.ventral.engine.Shape;
import dev.ventral.internal.cuda.device.CudaStream;
import dev.ventral.internal.cuda.op.Batch;
import java.util.concurrent.atomic.AtomicBoolean;

/** One item of a batch that was kept. The batch's memory is freed with the last of its items. */
final class CudaArray implements ResidentArray {
  private final CudaEngine engine;
  private final SharedMemory memory;
  private final Batch.Item item;
  private final AtomicBoolean closed = new AtomicBoolean();

  /** Becomes a holder of the memory. */
  CudaArray(CudaEngine engine, SharedMemory memory, Batch.Item item) {
    this.engine = engine;
    this.memory = memory;
    this.item = item;
    memory.hold();
  }

  boolean isOn(CudaEngine other) {
    return engine == other;
  }

  /** Returns where the values lie, which they do until {@link #release}. */
  Batch.Item hold() {
    if (closed.get() || !memory.hold()) {
      throw new IllegalStateException("the array is closed");
    }
    return item;
  }

  /** Ends a hold whose work was queued on a stream. */
  void release(CudaStream stream) {
    memory.release(stream);
  }

  @Override
  public Shape shape() {
    return item.shape();
  }

  @Override
  public long bytes() {
    return item.bytes();
  }

  @Override
  public HostArray read() {
    try (CudaScope scope = engine.newScope()) {
      return scope.download(this);
    }
  }

  @Override
  public void close() {
    if (!closed.getAndSet(true)) {
      memory.release();
    }
  }
}
