package dev.ventral.engine;

import java.util.List;

/** A batch of arrays, possibly of unequal shapes, held by an engine. A matrix is one item. */
public interface Tensor extends AutoCloseable {
  /** Returns the shape of each item. */
  List<Shape> shapes();

  /** Returns the number of items. */
  default int items() {
    return shapes().size();
  }

  /** Waits for one item and returns it densely. */
  Array read(int item);

  /** Waits for one item and returns it sparsely, never expanding what is stored sparsely. */
  default SparseArray readSparse(int item) {
    return read(item).sparse();
  }

  /** Frees the tensor before its scope does. Any later use is an {@link IllegalStateException}. */
  @Override
  void close();
}
