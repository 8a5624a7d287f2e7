package dev.ventral.internal.image;

import dev.ventral.internal.io.HeapBudget;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;

/**
 * The part of the heap that decoded pictures may hold between them. One that is larger than the
 * whole share waits until it is alone.
 */
final class HeapShare {
  private static final int PERMIT_BYTES = 1 << 16;
  private static final int PERMITS =
      (int) Math.min(Integer.MAX_VALUE, HeapBudget.pictures() / PERMIT_BYTES);
  private static final Semaphore FREE = new Semaphore(PERMITS, true);

  /** A thread that reads one picture while it holds another must not wait for itself. */
  private static final ThreadLocal<Boolean> HOLDING = ThreadLocal.withInitial(() -> false);

  private HeapShare() {}

  /** Waits for room, and returns what to pass to {@link #release}. */
  static int acquire(long bytes) {
    if (HOLDING.get()) {
      return 0;
    }
    int permits = (int) Math.min(PERMITS, bytes / PERMIT_BYTES + 1);
    try {
      FREE.acquire(permits);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("reading an image was interrupted");
    }
    HOLDING.set(true);
    return permits;
  }

  static void release(int permits) {
    if (permits > 0) {
      HOLDING.remove();
      FREE.release(permits);
    }
  }
}
