package dev.ventral.engine;

/** Float32 values in the JVM's heap, stored densely or sparsely. */
public sealed interface HostArray permits Array, SparseArray {
  /** Returns the extents. */
  Shape shape();

  /** Returns the same values stored densely; this object, if they already are. */
  Array dense();

  /** Returns the same values stored sparsely; this object, if they already are. */
  SparseArray sparse();

  /** Returns the memory that the values occupy. */
  long bytes();
}
