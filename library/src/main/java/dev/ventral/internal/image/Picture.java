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

  Planes decode() throws IOException;

  @Override
  default void close() {}
}
