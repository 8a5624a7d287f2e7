package dev.ventral.internal.cuda.op;

/**
 * Which ways of computing an operation may be taken. Users always get {@link #BEST}; the others let
 * tests send small cases down the routes that only large ones would take.
 *
 * @param pursuit the most specialised form of OMP to use
 * @param sparseDensity the share of non-zeros up to which a sparse input is worked on as it is
 * @param cramped whether chunks and grids are tiny, so that every loop over them runs many times
 */
public record Routes(Pursuit pursuit, double sparseDensity, boolean cramped) {
  /**
   * The fastest routes. A multiply-add whose operand comes from the L2 cache costs about twenty of
   * a dense product's.
   */
  public static final Routes BEST = new Routes(Pursuit.FUSED, 0.05, false);

  /** The forms of OMP. A dictionary too large for one takes the next. */
  public enum Pursuit {
    FUSED,
    IN_REGISTERS,
    GENERAL
  }

  /** Returns whether an item is stored sparsely and is best left so. */
  boolean staysSparse(Batch batch, int item) {
    return batch instanceof SparseBatch sparse
        && sparse.room(item) <= sparseDensity * Math.max(1, batch.shape(item).size());
  }
}
