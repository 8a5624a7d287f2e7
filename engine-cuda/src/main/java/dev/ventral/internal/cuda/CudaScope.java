package dev.ventral.internal.cuda;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.ResidentArray;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.SparseArray;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.WeightedOp;
import dev.ventral.internal.cuda.device.CudaStream;
import dev.ventral.internal.cuda.op.Batch;
import dev.ventral.internal.cuda.op.OpContext;
import dev.ventral.internal.cuda.op.Operation;
import dev.ventral.internal.cuda.op.Operations;
import dev.ventral.internal.cuda.op.Packing;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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
    CudaPlan own = CudaPlan.forScope(plan, this);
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
        Plan plan = plan(op, Operations.prepare(op, context), context, this)) {
      return apply(plan, inputs);
    }
  }

  @Override
  public synchronized Plan prepare(WeightedOp op, Tensor weights) {
    try (OpContext context = newContext()) {
      op.checkWeights(weights);
      return plan(op, Operations.prepare(op, batchOf(weights), context), context, this);
    }
  }

  /** Makes a plan that is ready for any stream. */
  synchronized Plan prepare(Op op) {
    try (OpContext context = newContext()) {
      Operation operation = Operations.prepare(op, context);
      stream.finish();
      return plan(op, operation, context, null);
    }
  }

  @Override
  public synchronized List<List<Array>> read(List<Tensor> wanted) {
    List<Batch.Item> items =
        wanted.stream().flatMap(tensor -> Batch.Item.allOf(batchOf(tensor)).stream()).toList();
    Iterator<HostArray> arrays = Batch.Item.read(stream, items).iterator();
    return wanted.stream()
        .map(tensor -> tensor.shapes().stream().map(shape -> arrays.next().dense()).toList())
        .toList();
  }

  @Override
  public synchronized List<ResidentArray> keep(Tensor tensor) {
    try (OpContext context = newContext()) {
      Batch kept = Packing.compact(context, batchOf(tensor));
      stream.finish();
      context.keep(kept);
      SharedMemory memory = new SharedMemory(engine, kept.buffers(), stream);
      List<ResidentArray> arrays =
          Batch.Item.allOf(kept).stream()
              .<ResidentArray>map(item -> new CudaArray(engine, memory, item))
              .toList();
      memory.release();
      return arrays;
    }
  }

  @Override
  public synchronized Tensor load(List<ResidentArray> arrays) {
    List<CudaArray> held = new ArrayList<>();
    try (OpContext context = newContext()) {
      List<Batch.Item> items = new ArrayList<>();
      for (ResidentArray array : arrays) {
        if (array instanceof CudaArray own && own.isOn(engine)) {
          items.add(own.hold());
          held.add(own);
        } else {
          items.add(new Batch.Item(Batch.upload(context, List.of(array.read())), 0));
        }
      }
      List<Shape> shapes = arrays.stream().map(ResidentArray::shape).toList();
      boolean uploadedWhole = held.isEmpty() && items.size() == 1;
      return adopt(
          context, uploadedWhole ? items.get(0).batch() : Packing.copy(context, items, shapes));
    } finally {
      held.forEach(array -> array.release(stream));
    }
  }

  @Override
  public synchronized Tensor stack(Tensor tensor) {
    try (OpContext context = newContext()) {
      Batch batch = batchOf(tensor);
      Shape shape = Shape.stacked(batch.shapes());
      // The items of vectors join within one row, which sparse rows cannot do.
      List<Batch.Item> items = Batch.Item.allOf(shape.rank() > 1 ? batch : batch.dense(context));
      return adopt(context, Packing.copy(context, items, List.of(shape)));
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

  /** Returns a kept array as it is stored. */
  synchronized HostArray download(CudaArray array) {
    List<Batch.Item> item = List.of(array.hold());
    try {
      return Batch.Item.read(stream, item).get(0);
    } finally {
      array.release(stream);
    }
  }

  private synchronized HostArray download(CudaTensor tensor, int item) {
    Batch.Item wanted = new Batch.Item(batchOf(tensor), Objects.checkIndex(item, tensor.items()));
    return Batch.Item.read(stream, List.of(wanted)).get(0);
  }

  /** Makes a plan that owns all that was allocated in preparing it. */
  private Plan plan(Op op, Operation operation, OpContext context, @Nullable CudaScope boundTo) {
    SharedMemory memory = new SharedMemory(engine, context.keepAll(), stream);
    return new CudaPlan(engine, op, operation, memory, boundTo);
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
