package dev.ventral.internal.cpu.core;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Scratch arrays that are used again, so that they stay in cache and need no clearing. */
public final class Buffers {
  /** Larger arrays are left to the garbage collector, so that an idle engine holds little. */
  private static final int LARGEST_KEPT = 1 << 23;

  /** Room for an array's header, so that a whole array fills a power of two of bytes. */
  private static final int HEADER = 8;

  private final Map<Integer, Deque<float[]>> freeByLength = new HashMap<>();

  /** Returns an array of at least this length, with arbitrary contents. */
  public float[] take(int length) {
    if (length > LARGEST_KEPT - HEADER) {
      return new float[length];
    }
    int rounded = 2 * Integer.highestOneBit(length + HEADER - 1) - HEADER;
    float[] kept = poll(rounded);
    return kept == null ? new float[rounded] : kept;
  }

  /** Takes back arrays that came from {@link #take}. One that never comes back does no harm. */
  public synchronized void give(float[]... arrays) {
    for (float[] array : arrays) {
      if (array.length <= LARGEST_KEPT - HEADER) {
        free(array.length).push(array);
      }
    }
  }

  /** Drops every kept array. */
  public synchronized void clear() {
    freeByLength.clear();
  }

  private synchronized float @Nullable [] poll(int length) {
    return free(length).poll();
  }

  private Deque<float[]> free(int length) {
    return freeByLength.computeIfAbsent(length, unused -> new ArrayDeque<>());
  }
}
