package dev.ventral.internal.io.matlab;

import dev.ventral.internal.io.FileNames;
import dev.ventral.internal.io.HeapBudget;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.commons.io.function.IOSupplier;

/** Tells a large file from a damaged one. Both libraries allocate whatever a header claims. */
final class Allocations {
  /** Content that takes less than this part of the budget cannot have exhausted the heap. */
  private static final int SMALL = 8;

  private Allocations() {}

  /** Runs a step that needs about {@code bytes} of heap if the file is sound. */
  static <T> T within(long bytes, Path file, IOSupplier<T> step) throws IOException {
    HeapBudget.require(bytes, "reading " + FileNames.text(file));
    try {
      return step.get();
    } catch (OutOfMemoryError e) {
      if (bytes > HeapBudget.limit() / SMALL) {
        throw e;
      }
      throw new IOException("a header claims more than the file holds", e);
    }
  }
}
