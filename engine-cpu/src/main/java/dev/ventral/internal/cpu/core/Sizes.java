package dev.ventral.internal.cpu.core;

/** Arithmetic on counts. */
public final class Sizes {
  private Sizes() {}

  /** Returns how many pieces of a size cover a count. */
  public static int pieces(int count, int size) {
    return (int) (((long) count + size - 1) / size);
  }

  /** Returns the least multiple of a size that covers a count. */
  public static int roundUp(int count, int size) {
    return Math.multiplyExact(pieces(count, size), size);
  }

  /** Returns a size of at most {@code limit} that cuts a count into nearly equal pieces. */
  public static int even(int count, int limit) {
    return count == 0 ? limit : pieces(count, pieces(count, limit));
  }
}
