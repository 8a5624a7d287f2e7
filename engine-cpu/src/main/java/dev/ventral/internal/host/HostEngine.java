package dev.ventral.internal.host;

import dev.ventral.engine.Engine;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Scope;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** An engine over heap arrays. A subclass supplies the kernels. */
public abstract class HostEngine implements Engine {
  private final AtomicLong liveBytes = new AtomicLong();
  private final Set<HostPlan> plans = ConcurrentHashMap.newKeySet();
  private final SpareArrays spares = new SpareArrays();
  private volatile boolean closed;

  /** Prepares an operation, or throws {@link UnsupportedOperationException}. */
  protected abstract HostKernel kernelFor(Op op);

  /** Runs the work of each item of a batch, and returns when all are done. */
  protected void forEachItem(int items, IntConsumer work) {
    IntStream.range(0, items).forEach(work);
  }

  @Override
  public final Plan prepare(Op op) {
    checkOpen();
    HostPlan plan;
    try {
      plan = new HostPlan(op, kernelFor(op));
    } catch (OutOfMemoryError e) {
      throw Shortage.of(op, List.of(), liveBytes());
    }
    plans.add(plan);
    account(plan.kernel.bytes());
    return plan;
  }

  @Override
  public final Scope newScope() {
    checkOpen();
    return new HostScope(this);
  }

  @Override
  public final long budgetBytes() {
    return Runtime.getRuntime().maxMemory() / 2;
  }

  @Override
  public final long liveBytes() {
    return liveBytes.get();
  }

  @Override
  public void close() {
    closed = true;
    plans.forEach(Plan::close);
  }

  HostKernel kernelOf(Plan plan) {
    checkOpen();
    if (!(plan instanceof HostPlan own && own.owner() == this)) {
      throw new IllegalArgumentException("the plan of " + plan.op() + " belongs to another engine");
    }
    if (!plans.contains(own)) {
      throw new IllegalStateException("the plan of " + plan.op() + " is closed");
    }
    return own.kernel;
  }

  SpareArrays spares() {
    return spares;
  }

  void account(long bytes) {
    liveBytes.addAndGet(bytes);
  }

  private void checkOpen() {
    if (closed) {
      throw new IllegalStateException("engine " + name() + " is closed");
    }
  }

  private final class HostPlan implements Plan {
    private final Op op;
    private final HostKernel kernel;

    HostPlan(Op op, HostKernel kernel) {
      this.op = op;
      this.kernel = kernel;
    }

    HostEngine owner() {
      return HostEngine.this;
    }

    @Override
    public Op op() {
      return op;
    }

    @Override
    public void close() {
      if (plans.remove(this)) {
        account(-kernel.bytes());
      }
    }
  }
}
