package dev.ventral.internal.cuda.driver;

import dev.ventral.engine.Precision;

/** Matrix products, queued on one stream. */
public interface Blas {
  /**
   * One product of row-major matrices on the device. No extent is 0.
   *
   * <p>cuBLAS is column-major, so it is asked for the transpose: right comes first.
   *
   * @param left {@code [rows, depth]}, or its transpose
   * @param right {@code [depth, columns]}, or its transpose
   * @param result {@code [rows, columns]}
   */
  record Product(
      long left,
      boolean transposeLeft,
      long right,
      boolean transposeRight,
      long result,
      int rows,
      int columns,
      int depth) {
    /** Returns the inner product of every row of {@code left} with every row of {@code right}. */
    public static Product ofRows(
        long left, int rows, long right, int columns, int depth, long result) {
      return new Product(left, false, right, true, result, rows, columns, depth);
    }

    /** Returns the distance between the stored rows of {@code left}. */
    public int leftStride() {
      return transposeLeft ? rows : depth;
    }

    /** Returns the distance between the stored rows of {@code right}. */
    public int rightStride() {
      return transposeRight ? depth : columns;
    }
  }

  /** Queues a product. {@link Precision#FAST} lets it round its operands to TF32. */
  void multiply(Product product, Precision precision);

  /** Names what computes the products, with its version. */
  String name();

  /** Frees the handle. */
  default void close() {}

  /** Spells out the number by which cuBLAS gives its version. */
  static String cublasName(int version) {
    return "cuBLAS %d.%d.%d".formatted(version / 10000, version / 100 % 100, version % 100);
  }
}
