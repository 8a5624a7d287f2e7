package dev.ventral.internal.image;

import java.io.IOException;

/** An image file whose header has been read, and whose pixels have not. */
interface Picture extends AutoCloseable {
  int width();

  int height();

  /** Returns the heap that decoding needs. It is asked only of a picture within the limits. */
  long bytes() throws IOException;

  Orientation orientation();

  /** Returns whether samples have more than 8 bits. */
  default boolean isWide() {
    return false;
  }

  /**
   * Throws if damage shows without decoding. It is asked before memory is, so that a damaged header
   * is not taken for a picture too large for the heap.
   */
  default void requireWhole() throws IOException {}

  Planes decode() throws IOException;

  @Override
  default void close() {}
}
