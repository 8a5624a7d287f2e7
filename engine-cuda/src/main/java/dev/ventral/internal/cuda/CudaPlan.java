package dev.ventral.internal.cuda;

import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.internal.cuda.device.CudaStream;
import dev.ventral.internal.cuda.op.Operation;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A prepared operation and its memory. */
final class CudaPlan implements Plan {
  private final CudaEngine engine;
  private final Op op;
  private final Operation operation;
  private final SharedMemory memory;

  /** The one scope that may run a plan whose preparation nobody waited for. */
  private final @Nullable CudaScope boundTo;

  private final AtomicBoolean closed = new AtomicBoolean();

  CudaPlan(
      CudaEngine engine,
      Op op,
      Operation operation,
      SharedMemory memory,
      @Nullable CudaScope boundTo) {
    this.engine = engine;
    this.op = op;
    this.operation = operation;
    this.memory = memory;
    this.boundTo = boundTo;
  }

  /** Returns a plan as one of ours, having checked that a scope may run it. */
  static CudaPlan forScope(Plan plan, CudaScope scope) {
    if (!(plan instanceof CudaPlan own && own.engine == scope.engine())) {
      throw new IllegalArgumentException("the plan of " + plan.op() + " belongs to another engine");
    }
    if (own.boundTo != null && own.boundTo != scope) {
      throw new IllegalArgumentException("the plan of " + plan.op() + " belongs to another scope");
    }
    return own;
  }

  @Override
  public Op op() {
    return op;
  }

  /** Lets {@code run} queue the operation on a stream, even if the plan is closed meanwhile. */
  <T> T use(CudaStream stream, Function<Operation, T> run) {
    if (closed.get() || !memory.hold()) {
      throw new IllegalStateException("the plan of " + op + " is closed");
    }
    try {
      return run.apply(operation);
    } finally {
      memory.release(stream);
    }
  }

  @Override
  public void close() {
    if (!closed.getAndSet(true)) {
      memory.release();
    }
  }
}
