package dev.ventral.engine;

/**
 * An array that stays in an engine's memory after the scope that made it has closed, so that other
 * scopes can use it without a round trip through the heap. Immutable and thread-safe.
 *
 * @see Scope#keep
 * @see Scope#load
 */
public interface ResidentArray extends AutoCloseable {
  /** Returns the extents. */
  Shape shape();

  /** Returns the size of the values: 4 bytes for each if dense, and 8 for each entry if sparse. */
  long bytes();

  /** Returns the values, stored as they are here. */
  HostArray read();

  /** Frees the array. Tensors that were loaded from it are not affected. */
  @Override
  void close();

  /** Returns an array that stays in the heap, and is uploaded whenever it is loaded. */
  static ResidentArray of(HostArray values) {
    return new ResidentArray() {
      @Override
      public Shape shape() {
        return values.shape();
      }

      @Override
      public long bytes() {
        return values instanceof SparseArray sparse ? 8L * sparse.entries() : values.bytes();
      }

      @Override
      public HostArray read() {
        return values;
      }

      @Override
      public void close() {}
    };
  }
}
