package dev.ventral.engine.op;

import dev.ventral.engine.Op;
import dev.ventral.engine.Precision;
import dev.ventral.engine.Shape;
import java.util.List;

/**
 * The product of two arrays read as matrices, either of which may be transposed first.
 *
 * @param exact whether it is computed in float32 even at {@link Precision#FAST}
 */
public record MatMul(boolean transposeLeft, boolean transposeRight, boolean exact) implements Op {
  /** A B. */
  public static final MatMul PLAIN = new MatMul(false, false);

  /** A Bᵀ: the inner product of every row of A with every row of B. */
  public static final MatMul ROWS_BY_ROWS = new MatMul(false, true);

  /** Aᵀ B: the inner product of every column of A with every column of B. */
  public static final MatMul COLUMNS_BY_COLUMNS = new MatMul(true, false);

  /** Makes a product at the engine's precision. */
  public MatMul(boolean transposeLeft, boolean transposeRight) {
    this(transposeLeft, transposeRight, false);
  }

  /** Returns this product in float32, whatever the engine's precision. */
  public MatMul exactly() {
    return new MatMul(transposeLeft, transposeRight, true);
  }

  @Override
  public List<Shape> outputShapes(List<Shape> inputs) {
    Checks.count(this, inputs, 2);
    Shape left = oriented(inputs.get(0), transposeLeft);
    Shape right = oriented(inputs.get(1), transposeRight);
    Checks.require(
        left.columns() == right.rows(), () -> "cannot multiply %s by %s".formatted(left, right));
    return List.of(Shape.of(left.rows(), right.columns()));
  }

  private static Shape oriented(Shape shape, boolean transposed) {
    return transposed
        ? Shape.of(shape.columns(), shape.rows())
        : Shape.of(shape.rows(), shape.columns());
  }
}
