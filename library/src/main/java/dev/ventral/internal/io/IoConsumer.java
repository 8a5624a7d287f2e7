package dev.ventral.internal.io;

import java.io.IOException;

/** An action on a value that may fail to read or write. */
@FunctionalInterface
public interface IoConsumer<T> {
  /** Performs the action. */
  void accept(T value) throws IOException;
}
