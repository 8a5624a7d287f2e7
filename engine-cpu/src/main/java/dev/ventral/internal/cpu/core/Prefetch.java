package dev.ventral.internal.cpu.core;

/**
 * Brings values into the cache while others are worked on. Java has no instruction for that, so
 * this reads one value of each cache line. A few lines at a time arrive almost unnoticed.
 */
public final class Prefetch {
  /** The floats in a cache line. */
  static final int LINE = 16;

  /** More lines at once would hold up the work longer than they do when it reads them itself. */
  private static final int MOST_LINES = 16;

  /** Written so that the reads cannot be dropped, and so seldom that threads do not contend. */
  @SuppressWarnings("UnusedVariable")
  private static int sink;

  private Prefetch() {}

  /** Returns how many of some values to fetch in each of several turns, which may be none. */
  public static int share(int values, int turns) {
    int lines = Sizes.pieces(Sizes.pieces(values, LINE), Math.max(1, turns));
    return lines <= MOST_LINES ? lines * LINE : 0;
  }

  /** Fetches a run, as far as it lies within the array. */
  public static void run(float[] data, long at, int length) {
    int end = (int) Math.min(data.length, at + length);
    int bits = 0;
    for (int i = (int) Math.min(at, end); i < end; i += LINE) {
      bits ^= Float.floatToRawIntBits(data[i]);
    }
    if (bits == -1) {
      sink = bits;
    }
  }
}
