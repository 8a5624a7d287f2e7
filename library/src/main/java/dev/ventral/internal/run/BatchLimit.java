package dev.ventral.internal.run;

/** The largest batch to try on one device. It halves when memory runs out, and then recovers. */
final class BatchLimit {
  /** A failed try costs about one batch, so this bounds the waste on a device that stays full. */
  private static final int SUCCESSES_BEFORE_DOUBLING = 16;

  private int limit = Integer.MAX_VALUE;
  private int successes;

  synchronized boolean allows(int size) {
    return size <= limit;
  }

  synchronized void failed(int size) {
    limit = Math.min(limit, (size + 1) / 2);
    successes = 0;
  }

  synchronized void succeeded() {
    if (++successes == SUCCESSES_BEFORE_DOUBLING) {
      limit = (int) Math.min(Integer.MAX_VALUE, 2L * limit);
      successes = 0;
    }
  }
}
