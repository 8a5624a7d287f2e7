package dev.ventral.internal.cpu.core;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value that is computed once, when it is first needed. Thread-safe. */
public final class Lazy<T> {
  private final Supplier<T> source;
  private @Nullable T value;

  public Lazy(Supplier<T> source) {
    this.source = source;
  }

  public synchronized T get() {
    if (value == null) {
      value = source.get();
    }
    return value;
  }
}
