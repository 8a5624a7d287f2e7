package dev.ventral.internal.cpu.window;

import dev.ventral.engine.HostArray;
import dev.ventral.engine.SparseArray;
import dev.ventral.engine.op.Correlate;

/** A way to correlate windows with filters. */
public enum Route {
  /** Copies windows out and multiplies them by the filters. */
  DENSE,
  /** Adds up the filters' values at each stored entry of a window. */
  SPARSE;

  /** The share of stored entries above which a dense product is faster. */
  private static final double SPARSE_LIMIT = 0.45;

  /** Picks a route for one item. */
  @FunctionalInterface
  public interface Chooser {
    Route choose(Correlate op, HostArray input);
  }

  /** Returns the fastest route. It follows from the operation and this one item alone. */
  public static Route suiting(Correlate op, HostArray input) {
    return SPARSE.canRun(op)
            && input instanceof SparseArray sparse
            && sparse.entries() < SPARSE_LIMIT * input.shape().size()
        ? SPARSE
        : DENSE;
  }

  /** Returns whether this route gives the right result for an operation. */
  public boolean canRun(Correlate op) {
    return this != SPARSE || !op.conditioning().centred();
  }
}
