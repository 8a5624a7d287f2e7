package dev.ventral.internal.io;

import dev.ventral.engine.EngineException;

/**
 * The one division of the Java heap. The shares leave a twelfth for everything else.
 *
 * <p>A share decides whether work waits, spills to disk or is refused, but never what it computes.
 */
public final class HeapBudget {
  private static final long MEGABYTE = 1 << 20;
  private static final long HEAP = Runtime.getRuntime().maxMemory();

  private HeapBudget() {}

  /** Returns the share of the work in hand: samples, a solver's matrices, a model's arrays. */
  public static long limit() {
    return HEAP / 3 * 2;
  }

  /** Returns the share of the decoded pictures that threads hold at once. */
  public static long pictures() {
    return HEAP / 6;
  }

  /** Returns the share of the results that wait for their consumer. */
  public static long lookAhead() {
    return HEAP / 12;
  }

  /** Throws {@link EngineException.OutOfMemory} if {@code what} needs more than the limit. */
  public static void require(long bytes, String what) {
    if (bytes > limit()) {
      throw new EngineException.OutOfMemory(shortage(bytes, what));
    }
  }

  /** Says that {@code what} does not fit, and which heap size would hold it. */
  public static String shortage(long bytes, String what) {
    long needed = (bytes - 1) / MEGABYTE + 1;
    long heap = HEAP / MEGABYTE;
    return "%s needs %d MB of memory, more than a heap of %d MB can spare; add -Xmx%dm to JAVA_OPTS"
        .formatted(what, needed, heap, Math.max(2 * needed, heap + needed));
  }
}
