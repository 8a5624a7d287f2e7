package dev.ventral.engine;

import java.nio.FloatBuffer;
import java.util.List;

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

  /** Joins one or more arrays along their first axis, sparsely if they are all sparse matrices. */
  static HostArray stack(List<? extends HostArray> pieces) {
    Shape shape = Shape.stacked(pieces.stream().map(HostArray::shape).toList());
    if (pieces.size() == 1) {
      return pieces.get(0);
    }
    if (shape.rank() > 1 && pieces.stream().allMatch(SparseArray.class::isInstance)) {
      return stackSparse(shape, pieces.stream().map(HostArray::sparse).toList());
    }
    Array stacked = Array.zeros(shape);
    FloatBuffer into = FloatBuffer.wrap(stacked.data());
    pieces.forEach(piece -> into.put(piece.dense().data()));
    return stacked;
  }

  private static SparseArray stackSparse(Shape shape, List<SparseArray> pieces) {
    int[] starts = new int[shape.rows() + 1];
    int[] columns = new int[Math.toIntExact(pieces.stream().mapToLong(SparseArray::entries).sum())];
    float[] values = new float[columns.length];
    int row = 0;
    for (SparseArray piece : pieces) {
      int offset = starts[row];
      System.arraycopy(piece.columns(), 0, columns, offset, piece.entries());
      System.arraycopy(piece.values(), 0, values, offset, piece.entries());
      for (int end = 1; end < piece.starts().length; end++) {
        starts[++row] = offset + piece.starts()[end];
      }
    }
    return SparseArray.of(shape, starts, columns, values);
  }
}
