package dev.ventral.internal.cuda;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.SparseArray;
import dev.ventral.engine.Tensor;
import dev.ventral.internal.cuda.device.Lane;
import dev.ventral.internal.cuda.op.Batch;
import dev.ventral.internal.cuda.op.Operation;
import dev.ventral.internal.cuda.op.Operations;
import dev.ventral.internal.cuda.op.Work;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A borrowed lane, and the tensors made on it. Its methods lock, so that closing the engine from
 * another thread cannot free what they are using.
 */
final class CudaScope implements Scope {
  private final CudaEngine engine;
  private final Lane lane;
  private final Set<CudaTensor> tensors = new HashSet<>();
  private boolean closed;

  CudaScope(CudaEngine engine, Lane lane) {
    this.engine = engine;
    this.lane = lane;
  }

  @Override
  public Engine engine() {
    return engine;
  }

  @Override
  public synchronized Tensor upload(List<? extends HostArray> items) {
    try (Work work = newWork()) {
      return adopt(work, Batch.upload(work, items));
    }
  }

  @Override
  public synchronized List<Tensor> run(Plan plan, Tensor... inputs) {
    if (!(plan instanceof CudaPlan own && own.engine() == engine)) {
      throw new IllegalArgumentException("the plan of " + plan.op() + " belongs to another engine");
    }
    try (Work work = newWork()) {
      List<Batch> batches = Stream.of(inputs).map(this::batchOf).toList();
      List<List<Shape>> byItem = plan.outputShapes(inputs);
      List<List<Shape>> byOutput =
          IntStream.range(0, plan.op().outputCount())
              .mapToObj(output -> byItem.stream().map(shapes -> shapes.get(output)).toList())
              .toList();
      return own.use(lane, operation -> operation.run(work, batches, byOutput)).stream()
          .map(batch -> adopt(work, batch))
          .toList();
    }
  }

  /** Prepares on this scope's own stream, so that nothing has to wait. */
  @Override
  public synchronized Tensor apply(Op op, Tensor... inputs) {
    try (Work work = newWork();
        Plan plan = new CudaPlan(engine, op, Operations.prepare(op, work), List.of())) {
      return apply(plan, inputs);
    }
  }

  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      List.copyOf(tensors).forEach(Tensor::close);
      try {
        engine.device().giveBack(lane);
      } finally {
        engine.forget(this);
      }
    }
  }

  /** Makes a plan that is ready for any stream. */
  synchronized Plan prepare(Op op) {
    try (Work work = newWork()) {
      Operation operation = Operations.prepare(op, work);
      lane.finish();
      CudaPlan plan = new CudaPlan(engine, op, operation, work.keepAll());
      engine.adopt(plan);
      return plan;
    }
  }

  private Work newWork() {
    if (closed) {
      throw new IllegalStateException("the scope is closed");
    }
    return engine.newWork(lane);
  }

  private Tensor adopt(Work work, Batch batch) {
    CudaTensor tensor = new CudaTensor(batch);
    work.keep(batch);
    tensors.add(tensor);
    return tensor;
  }

  private Batch batchOf(Tensor tensor) {
    if (!(tensor instanceof CudaTensor own && own.owner() == this)) {
      throw new IllegalArgumentException("the tensor belongs to another scope");
    }
    if (!tensors.contains(own)) {
      throw new IllegalStateException("the tensor is closed");
    }
    return own.batch;
  }

  private synchronized HostArray download(CudaTensor tensor, int item) {
    return batchOf(tensor).read(lane, Objects.checkIndex(item, tensor.items()));
  }

  private synchronized void free(CudaTensor tensor) {
    if (tensors.remove(tensor)) {
      List<Lane.Ticket> users = List.of(lane.ticket());
      tensor.batch.buffers().forEach(buffer -> engine.device().memory().free(buffer, users));
    }
  }

  private final class CudaTensor implements Tensor {
    private final Batch batch;

    CudaTensor(Batch batch) {
      this.batch = batch;
    }

    CudaScope owner() {
      return CudaScope.this;
    }

    @Override
    public List<Shape> shapes() {
      return batch.shapes();
    }

    @Override
    public Array read(int item) {
      return download(this, item).dense();
    }

    @Override
    public SparseArray readSparse(int item) {
      return download(this, item).sparse();
    }

    @Override
    public void close() {
      free(this);
    }
  }
}
