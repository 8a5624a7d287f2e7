package dev.ventral.internal.cuda;

import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.internal.cuda.device.Buffer;
import dev.ventral.internal.cuda.device.CudaStream;
import dev.ventral.internal.cuda.op.Operation;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;

/** A prepared operation and its memory, which is reused only when every run has finished. */
final class CudaPlan implements Plan {
  private final CudaEngine engine;
  private final Op op;
  private final Operation operation;
  private final List<Buffer> buffers;
  private final Map<CudaStream, CudaStream.Ticket> lastRuns = new ConcurrentHashMap<>();
  private final ReadWriteLock lock = new ReentrantReadWriteLock();
  private boolean closed;

  CudaPlan(CudaEngine engine, Op op, Operation operation, List<Buffer> buffers) {
    this.engine = engine;
    this.op = op;
    this.operation = operation;
    this.buffers = buffers;
  }

  CudaEngine engine() {
    return engine;
  }

  @Override
  public Op op() {
    return op;
  }

  /** Lets {@code run} queue the operation on a stream. The plan cannot close meanwhile. */
  <T> T use(CudaStream stream, Function<Operation, T> run) {
    lock.readLock().lock();
    try {
      if (closed) {
        throw new IllegalStateException("the plan of " + op + " is closed");
      }
      return run.apply(operation);
    } finally {
      lastRuns.put(stream, stream.ticket());
      lock.readLock().unlock();
    }
  }

  @Override
  public void close() {
    lock.writeLock().lock();
    try {
      if (!closed) {
        closed = true;
        List<CudaStream.Ticket> users = List.copyOf(lastRuns.values());
        buffers.forEach(buffer -> engine.device().memory().free(buffer, users));
        engine.forget(this);
      }
    } finally {
      lock.writeLock().unlock();
    }
  }
}
