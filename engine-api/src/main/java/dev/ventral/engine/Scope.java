package dev.ventral.engine;

import java.util.List;
import java.util.stream.IntStream;

/**
 * One stream of work, which owns the tensors that it makes.
 *
 * <p>A scope serves one thread at a time, and takes only its own tensors. Work may run
 * asynchronously: only reading or keeping a tensor and closing the scope wait for it.
 */
public interface Scope extends AutoCloseable {
  /** Returns the engine that this scope belongs to. */
  Engine engine();

  /** Makes a tensor with one item for each array. */
  Tensor upload(List<? extends HostArray> items);

  /** Makes a tensor of one item. */
  default Tensor upload(HostArray item) {
    return upload(List.of(item));
  }

  /**
   * Runs a plan of this scope's engine and returns its outputs.
   *
   * @throws EngineException.OutOfMemory if the batch does not fit; a smaller one may
   */
  List<Tensor> run(Plan plan, Tensor... inputs);

  /** Runs a plan and returns its first output. */
  default Tensor apply(Plan plan, Tensor... inputs) {
    return run(plan, inputs).get(0);
  }

  /** Prepares an operation, runs it once and returns its first output. */
  default Tensor apply(Op op, Tensor... inputs) {
    try (Plan plan = engine().prepare(op)) {
      return apply(plan, inputs);
    }
  }

  /**
   * Prepares an operation with a tensor's one item in place of its weights, so that weights which
   * are being learned need not leave the engine.
   *
   * <p>The plan serves this scope alone, and outlives the tensor. Its {@link Plan#op} may still
   * show the old weights.
   */
  default Plan prepare(WeightedOp op, Tensor weights) {
    op.checkWeights(weights);
    return engine().prepare(op.withWeights(weights.read(0)));
  }

  /**
   * Returns every item of each tensor, densely. An accelerator is waited for once, where {@link
   * Tensor#read} would wait for each item.
   */
  default List<List<Array>> read(List<Tensor> tensors) {
    return tensors.stream()
        .map(tensor -> IntStream.range(0, tensor.items()).mapToObj(tensor::read).toList())
        .toList();
  }

  /** Returns every item of a tensor, densely, with one wait. */
  default List<Array> read(Tensor tensor) {
    return read(List.of(tensor)).get(0);
  }

  /**
   * Waits for a tensor, and returns its items as arrays that outlive it and this scope. The caller
   * closes them. Our engines leave sparse items sparse.
   */
  default List<ResidentArray> keep(Tensor tensor) {
    return read(tensor).stream().map(ResidentArray::of).toList();
  }

  /** Makes a tensor with one item for each array. Those of other engines pass through the heap. */
  default Tensor load(List<ResidentArray> items) {
    return upload(items.stream().map(ResidentArray::read).toList());
  }

  /**
   * Joins all the items of a tensor along their first axis, into a tensor of one item.
   *
   * @throws IllegalArgumentException if there is no item, or their other extents differ
   */
  default Tensor stack(Tensor tensor) {
    return upload(HostArray.stack(read(tensor)));
  }

  /** Waits for the work started here, and frees every tensor. */
  @Override
  void close();
}
