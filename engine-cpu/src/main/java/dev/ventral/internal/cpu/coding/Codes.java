package dev.ventral.internal.cpu.coding;

import dev.ventral.engine.Shape;
import dev.ventral.engine.SparseArray;

/** The codes of one item while they are found, with a fixed number of slots for each signal. */
final class Codes {
  final int[] atoms;
  final float[] weights;
  final float[] residuals;
  private final Shape shape;
  private final int sparsity;

  Codes(Shape shape, int sparsity) {
    long slots = (long) shape.rows() * sparsity;
    if (slots > Integer.MAX_VALUE - 8) {
      throw new IllegalArgumentException(
          "%d codes of %d atoms do not fit in one array; code fewer signals at once"
              .formatted(shape.rows(), sparsity));
    }
    this.shape = shape;
    this.sparsity = sparsity;
    atoms = new int[(int) slots];
    weights = new float[atoms.length];
    residuals = new float[shape.rows()];
  }

  /** Closes up, in place, the slots whose weight is zero. */
  SparseArray compact() {
    int[] starts = new int[residuals.length + 1];
    int next = 0;
    for (int signal = 0; signal < residuals.length; signal++) {
      for (int slot = signal * sparsity; slot < (signal + 1) * sparsity; slot++) {
        if (weights[slot] != 0) {
          atoms[next] = atoms[slot];
          weights[next++] = weights[slot];
        }
      }
      starts[signal + 1] = next;
    }
    return SparseArray.of(shape, starts, atoms, weights);
  }
}
