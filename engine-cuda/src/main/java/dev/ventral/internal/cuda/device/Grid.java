package dev.ventral.internal.cuda.device;

/**
 * The extent of a launch.
 *
 * @param blocks along x
 * @param rows of blocks, along y
 * @param threads in a block
 */
public record Grid(long blocks, int rows, int threads) {
  /** The threads in a warp. */
  public static final int WARP = 32;

  private static final int USUAL_THREADS = 256;

  /** Returns a grid with a thread for each task. */
  public static Grid ofThreads(long tasks) {
    return ofThreads(tasks, USUAL_THREADS);
  }

  /** Returns a grid with a thread for each task, in blocks of a given size. */
  public static Grid ofThreads(long tasks, int threads) {
    return ofBlocks(pieces(tasks, threads), threads);
  }

  /** Returns a grid with a warp for each task. */
  public static Grid ofWarps(long tasks) {
    return ofThreads(tasks * WARP);
  }

  /** Returns a grid with a block for each task. */
  public static Grid ofBlocks(long tasks, int threads) {
    return new Grid(tasks, 1, threads);
  }

  /** Returns how many pieces of a size it takes to cover a total. */
  public static long pieces(long total, long size) {
    return (total + size - 1) / size;
  }

  /** Returns the size of a block of whole warps that has {@code wanted} threads, up to a limit. */
  public static int blockOf(long wanted, int limit) {
    return (int) Math.min(limit, Math.max(1, pieces(wanted, WARP)) * WARP);
  }

  /** Returns this grid with another number of rows. */
  public Grid withRows(int count) {
    return new Grid(blocks, count, threads);
  }

  /** Returns this grid with at most so many blocks along x, for a kernel that strides. */
  public Grid atMost(int limit) {
    return new Grid(Math.min(blocks, limit), rows, threads);
  }
}
