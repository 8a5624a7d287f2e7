package dev.ventral.engine;

import java.util.OptionalInt;

/** Runs operations on one device. Thread-safe. */
public interface Engine extends AutoCloseable {
  /** Returns the name of the provider that opened this engine. */
  String name();

  /**
   * Returns whether this engine can run an operation. A layer whose operation is newer than the
   * engine composes it from older ones. The default finds out by preparing it, which may be slow.
   */
  default boolean supports(Op op) {
    try {
      prepare(op).close();
      return true;
    } catch (UnsupportedOperationException e) {
      return false;
    }
  }

  /**
   * Does the work of an operation that is needed only once, such as a Gram matrix.
   *
   * @throws UnsupportedOperationException unless this engine {@link #supports} the operation
   */
  Plan prepare(Op op);

  /** Opens a stream of work. Scopes may run at the same time. */
  Scope newScope();

  /** Returns a text that differs whenever results could differ in their bits. */
  String fingerprint();

  /**
   * Says for people what this engine found only by starting on its device, such as which routine
   * multiplies matrices and why. Empty if {@link Availability#reason()} says it all.
   */
  default String description() {
    return "";
  }

  /** Returns the memory that tensors and plans may occupy together. */
  long budgetBytes();

  /** Returns the memory that open tensors and plans occupy now. */
  long liveBytes();

  /** Returns how many small images one scope should take at once to keep the device busy. */
  default int preferredBatch() {
    return 1;
  }

  /**
   * Returns how many scopes at once keep the device busy, or nothing if the calling threads compute
   * and so each should have one.
   */
  default OptionalInt concurrentScopes() {
    return OptionalInt.empty();
  }

  /**
   * Returns whether tensors live outside the heap, so that each upload, read and run has a fixed
   * cost and callers should make few and large ones.
   */
  default boolean isAccelerator() {
    return false;
  }

  /** Frees the device, and every plan that is still open. */
  @Override
  void close();
}
