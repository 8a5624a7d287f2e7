package dev.ventral.engine;

import java.util.List;

/**
 * One stream of work, which owns the tensors that it makes.
 *
 * <p>A scope serves one thread at a time, and takes only its own tensors. Work may run
 * asynchronously: only reading a tensor and closing the scope wait for it.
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

  /** Waits for the work started here, and frees every tensor. */
  @Override
  void close();
}
