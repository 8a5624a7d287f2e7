package dev.ventral.internal.cpu.core;

/**
 * The inner loops, in the Vector API or as plain Java. Thread-safe.
 *
 * <p>A <i>panel</i> is a matrix of {@link #panelWidth} columns with no gap between its rows. Every
 * sum is taken in an order that depends only on the arguments' sizes.
 */
public interface Arithmetic {
  /** Products are computed for this many rows at once. */
  int TILE_ROWS = 4;

  /** A {@link #copy} is quickest for a multiple of this many rows. */
  int COPIED_ROWS = 3;

  /** Names the implementation and whatever about it shapes the bits of results. */
  String name();

  /** Returns the floats in one vector register, or 1 if the Vector API must not be used. */
  int lanes();

  /** Returns the columns of a panel. */
  int panelWidth();

  /** Returns the columns of a strip, which {@link #addEarlierRows} sums at once. */
  int stripWidth();

  /** Returns how a left factor must lie, which {@link LeftFactors} sees to. */
  default LeftLayout leftLayout() {
    return LeftLayout.ANY;
  }

  /**
   * Sets {@code out} to the product of {@code left [rows, depth]} and a panel {@code [depth,
   * panelWidth]}, or adds the product to it. The depth is at least 1, and {@code left} is one slice
   * of the {@link #leftLayout}.
   *
   * <p>Both {@code left} and {@code out} must have room for {@code rows} rounded up to {@link
   * #TILE_ROWS}. The extra rows may hold anything, and may be overwritten in {@code out}.
   *
   * @param ahead how many values further on the next product's panel lies, which may be fetched
   *     meanwhile; 0 if it needs no fetching
   */
  void multiply(Rows left, int rows, int depth, Rows panel, int ahead, Rows out, boolean add);

  /**
   * Adds to {@code panelWidth} values of {@code out} the sum, over entries {@code from} up to
   * {@code to}, of {@code weights[entry]} times the values of {@code source} that start at {@code
   * sourceAt + offsets[entry]}.
   */
  void accumulate(
      int[] offsets,
      float[] weights,
      int from,
      int to,
      float[] source,
      int sourceAt,
      float[] out,
      int outAt);

  /** Adds {@code weight} times a run of x to a run of y. */
  void addScaled(float weight, float[] x, int xAt, float[] y, int yAt, int length);

  /** Sets the first row of {@code out} to a weighted sum of the first rows of x and y. */
  void combine(float xWeight, Rows x, float yWeight, Rows y, Rows out, int length);

  /**
   * Sets one row of a matrix to the first row of {@code start} plus each row before it, times its
   * weight. So that it is read in order, the matrix lies in strips of {@link #stripWidth} columns.
   *
   * @param strips a row for each strip, which holds that strip's part of every row of the matrix
   * @param columns whole strips
   */
  void addEarlierRows(Rows start, float[] weights, Rows strips, int row, int columns);

  /**
   * Adds {@code weight} times one row of such a matrix to the first row of y, and returns the first
   * place of its largest magnitude.
   */
  int addScaledAndSearch(float weight, Rows strips, int row, Rows y, int columns);

  /** Copies a block that may be too large for the nearer caches into another array. */
  default void copy(Rows source, Rows target, int rows, int columns) {
    source.copyTo(target, rows, columns);
  }

  /** Replaces each x of a run by {@code (x + shift) * scale}. */
  void shiftAndScale(float[] x, int at, int length, float shift, float scale);

  /** Sets each value of {@code out} in a range to e to the power of the matching x. */
  void exp(float[] x, float[] out, int from, int to);

  /** Returns the sum of a run. */
  double sum(float[] x, int at, int length);

  /** Returns the sum of a run's squares, which neither overflows nor underflows. */
  double squares(float[] x, int at, int length);
}
