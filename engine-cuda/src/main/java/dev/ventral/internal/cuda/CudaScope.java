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
import dev.ventral.internal.cuda.device.CudaStream;
import dev.ventral.internal.cuda.op.Batch;
import dev.ventral.internal.cuda.op.OpContext;
import dev.ventral.internal.cuda.op.Operation;
import dev.ventral.internal.cuda.op.Operations;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A borrowed stream, and the tensors made on it. Its methods lock, so that closing the engine from
 * another thread cannot free what they are using.
 */
final class CudaScope implements Scope {
  private final CudaEngine engine;
  private final CudaStream stream;
  private final Set<CudaTensor> tensors = new HashSet<>();
  private boolean closed;

  CudaScope(CudaEngine engine, CudaStream stream) {
    this.engine = engine;
    this.stream = stream;
  }

  @Override
  public Engine engine() {
    return engine;
  }

  @Override
  public synchronized Tensor upload(List<? extends HostArray> items) {
    try (OpContext context = newContext()) {
      return adopt(context, Batch.upload(context, items));
    }
  }

  @Override
  public synchronized List<Tensor> run(Plan plan, Tensor... inputs) {
    if (!(plan instanceof CudaPlan own && own.engine() == engine)) {
      throw new IllegalArgumentException("the plan of " + plan.op() + " belongs to another engine");
    }
    try (OpContext context = newContext()) {
      List<Batch> batches = Stream.of(inputs).map(this::batchOf).toList();
      List<List<Shape>> byItem = plan.outputShapes(inputs);
      List<List<Shape>> byOutput =
          IntStream.range(0, plan.op().outputCount())
              .mapToObj(output -> byItem.stream().map(shapes -> shapes.get(output)).toList())
              .toList();
      return own.use(stream, operation -> operation.run(context, batches, byOutput)).stream()
          .map(batch -> adopt(context, batch))
          .toList();
    }
  }

  /** Prepares on this scope's own stream, so that nothing has to wait. */
  @Override
  public synchronized Tensor apply(Op op, Tensor... inputs) {
    try (OpContext context = newContext();
        Plan plan = new CudaPlan(engine, op, Operations.prepare(op, context), List.of())) {
      return apply(plan, inputs);
    }
  }

  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      List.copyOf(tensors).forEach(Tensor::close);
      try {
        engine.device().giveBack(stream);
      } finally {
        engine.forget(this);
      }
    }
  }

  /** Makes a plan that is ready for any stream. */
  synchronized Plan prepare(Op op) {
    try (OpContext context = newContext()) {
      Operation operation = Operations.prepare(op, context);
      stream.finish();
      CudaPlan plan = new CudaPlan(engine, op, operation, context.keepAll());
      engine.adopt(plan);
      return plan;
    }
  }

  private OpContext newContext() {
    if (closed) {
      throw new IllegalStateException("the scope is closed");
    }
    return engine.newContext(stream);
  }

  private Tensor adopt(OpContext context, Batch batch) {
    CudaTensor tensor = new CudaTensor(batch);
    context.keep(batch);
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
    return batchOf(tensor).read(stream, Objects.checkIndex(item, tensor.items()));
  }

  private synchronized void free(CudaTensor tensor) {
    if (tensors.remove(tensor)) {
      List<CudaStream.Ticket> users = List.of(stream.ticket());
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
