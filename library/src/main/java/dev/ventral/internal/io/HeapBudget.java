package dev.ventral.internal.io;

/** Refuses work that the Java heap cannot hold, saying how much it needs. */
public final class HeapBudget {
  private static final long MEGABYTE = 1 << 20;

  private HeapBudget() {}

  /** Returns the most that one piece of work may ask for, which leaves room for everything else. */
  public static long limit() {
    return Runtime.getRuntime().maxMemory() / 3 * 2;
  }

  /** Throws {@link IllegalArgumentException} if {@code what} needs more than the limit. */
  public static void require(long bytes, String what) {
    if (bytes > limit()) {
      throw new IllegalArgumentException(shortage(bytes, what));
    }
  }

  /** Says that {@code what} does not fit, and which heap size would hold it. */
  public static String shortage(long bytes, String what) {
    long needed = (bytes - 1) / MEGABYTE + 1;
    long heap = Runtime.getRuntime().maxMemory() / MEGABYTE;
    return "%s needs %d MB of memory, more than a heap of %d MB can spare; add -Xmx%dm to JAVA_OPTS"
        .formatted(what, needed, heap, Math.max(2 * needed, heap + needed));
  }
}
