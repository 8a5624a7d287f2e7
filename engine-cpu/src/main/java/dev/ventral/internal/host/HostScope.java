package dev.ventral.internal.host;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Plan;
import dev.ventral.engine.ResidentArray;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.SparseArray;
import dev.ventral.engine.Tensor;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.Stream;

/** Runs each plan at once, on the calling thread and whatever helpers the engine lends it. */
final class HostScope implements Scope {
  private final HostEngine engine;
  private final IdentityHashMap<Tensor, List<HostArray>> contents = new IdentityHashMap<>();
  private boolean closed;

  HostScope(HostEngine engine) {
    this.engine = engine;
  }

  @Override
  public Engine engine() {
    return engine;
  }

  @Override
  public Tensor upload(List<? extends HostArray> items) {
    for (HostArray item : items) {
      if (item instanceof SparseArray sparse) {
        sparse.validate();
      }
    }
    return hold(items, false);
  }

  private Tensor hold(List<? extends HostArray> items, boolean reusable) {
    if (closed) {
      throw new IllegalStateException("the scope is closed");
    }
    Tensor tensor = new HostTensor(items.stream().map(HostArray::shape).toList(), reusable);
    contents.put(tensor, List.copyOf(items));
    engine.account(bytes(items));
    return tensor;
  }

  @Override
  public List<Tensor> run(Plan plan, Tensor... inputs) {
    HostKernel kernel = engine.kernelOf(plan);
    List<List<HostArray>> batches = Stream.of(inputs).map(this::itemsOf).toList();
    List<List<Shape>> shapes = plan.outputShapes(inputs);
    HostArray[][] outputs = new HostArray[plan.op().outputCount()][shapes.size()];
    try {
      engine.forEachItem(
          shapes.size(),
          item -> {
            List<HostArray> operands = batches.stream().map(batch -> batch.get(item)).toList();
            List<? extends HostArray> results = compute(kernel, operands, shapes.get(item));
            for (int output = 0; output < outputs.length; output++) {
              outputs[output][item] = results.get(output);
            }
          });
    } catch (OutOfMemoryError e) {
      throw Shortage.of(plan.op(), shapes, engine.liveBytes());
    }
    boolean reusable = kernel instanceof FillingKernel;
    return Stream.of(outputs).map(items -> hold(List.of(items), reusable)).toList();
  }

  private List<? extends HostArray> compute(
      HostKernel kernel, List<HostArray> inputs, List<Shape> outputs) {
    return kernel instanceof FillingKernel filling
        ? List.of(filling.fill(inputs, engine.spares().take(outputs.get(0))))
        : kernel.run(inputs, outputs);
  }

  @Override
  public List<ResidentArray> keep(Tensor tensor) {
    return handOut(tensor).stream().map(ResidentArray::of).toList();
  }

  @Override
  public Tensor stack(Tensor tensor) {
    return hold(List.of(HostArray.stack(handOut(tensor))), false);
  }

  @Override
  public void close() {
    closed = true;
    List.copyOf(contents.keySet()).forEach(Tensor::close);
  }

  /** Returns the items for a use that may outlive their tensor. */
  private List<HostArray> handOut(Tensor tensor) {
    List<HostArray> items = itemsOf(tensor);
    ((HostTensor) tensor).reusable = false;
    return items;
  }

  private List<HostArray> itemsOf(Tensor tensor) {
    if (!(tensor instanceof HostTensor own && own.owner() == this)) {
      throw new IllegalArgumentException("the tensor belongs to another scope");
    }
    List<HostArray> items = contents.get(tensor);
    if (items == null) {
      throw new IllegalStateException("the tensor is closed");
    }
    return items;
  }

  private static long bytes(List<? extends HostArray> items) {
    return items.stream().mapToLong(HostArray::bytes).sum();
  }

  private final class HostTensor implements Tensor {
    private final List<Shape> shapes;

    /**
     * Whether the engine made the arrays and no caller has had them, so that it can use them again.
     */
    private boolean reusable;

    HostTensor(List<Shape> shapes, boolean reusable) {
      this.shapes = shapes;
      this.reusable = reusable;
    }

    HostScope owner() {
      return HostScope.this;
    }

    @Override
    public List<Shape> shapes() {
      return shapes;
    }

    @Override
    public Array read(int item) {
      return handOut(this).get(item).dense();
    }

    @Override
    public SparseArray readSparse(int item) {
      return handOut(this).get(item).sparse();
    }

    @Override
    public void close() {
      List<HostArray> items = contents.remove(this);
      if (items != null) {
        engine.account(-bytes(items));
        if (reusable) {
          items.forEach(item -> engine.spares().give(item.dense()));
        }
      }
    }
  }
}
