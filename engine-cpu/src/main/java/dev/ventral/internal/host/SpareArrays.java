package dev.ventral.internal.host;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * The memory of results that are no longer needed. A new array must be cleared and is in no cache,
 * which costs a light operation more than its arithmetic does.
 *
 * <p>Arrays are held weakly, so they keep no memory from the rest of the program.
 */
final class SpareArrays {
  private static final int MOST_ARRAYS = 64;

  /** A shorter array is as quick to make as to find. */
  private static final int LEAST_LENGTH = 1 << 12;

  private final Deque<WeakReference<float[]>> newestFirst = new ArrayDeque<>();

  /** Returns an array with arbitrary contents. */
  Array take(Shape shape) {
    float[] spare = shape.size() < LEAST_LENGTH ? null : poll(shape.size());
    return spare == null ? Array.zeros(shape) : Array.of(shape, spare);
  }

  /** Takes an array that nothing else refers to. */
  synchronized void give(Array array) {
    if (array.data().length >= LEAST_LENGTH) {
      newestFirst.push(new WeakReference<>(array.data()));
      if (newestFirst.size() > MOST_ARRAYS) {
        newestFirst.removeLast();
      }
    }
  }

  private synchronized float @Nullable [] poll(long length) {
    for (Iterator<WeakReference<float[]>> rest = newestFirst.iterator(); rest.hasNext(); ) {
      float[] spare = rest.next().get();
      if (spare != null && spare.length == length) {
        rest.remove();
        return spare;
      }
    }
    return null;
  }
}
