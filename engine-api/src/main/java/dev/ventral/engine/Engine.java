package dev.ventral.engine;

/** Runs operations on one device. Thread-safe. */
public interface Engine extends AutoCloseable {
  /** Returns the name of the provider that opened this engine. */
  String name();

  /**
   * Does the work of an operation that is needed only once, such as a Gram matrix.
   *
   * @throws UnsupportedOperationException if the operation is newer than this engine, which tells
   *     the caller to compose it from older ones
   */
  Plan prepare(Op op);

  /** Opens a stream of work. Scopes may run at the same time. */
  Scope newScope();

  /** Returns a text that differs whenever results could differ in their bits. */
  String fingerprint();

  /** Returns the memory that tensors and plans may occupy together. */
  long budgetBytes();

  /** Returns the memory that open tensors and plans occupy now. */
  long liveBytes();

  /** Returns how many small images one scope should take at once to keep the device busy. */
  default int preferredBatch() {
    return 1;
  }

  /** Frees the device, and every plan that is still open. */
  @Override
  void close();
}
