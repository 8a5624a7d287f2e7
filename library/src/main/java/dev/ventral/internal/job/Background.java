package dev.ventral.internal.job;

import java.util.Iterator;
import java.util.Optional;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** Threads that make the next element of a stream while its consumer has the one before. */
public final class Background implements AutoCloseable {
  private final ExecutorService threads = Executors.newCachedThreadPool(Background::daemon);

  /**
   * Returns the same elements, and any failure, in the same order. Nothing starts until the first
   * is asked for, and a stream that is dropped has cost one element more.
   */
  public <T> Stream<T> oneAhead(Stream<T> source) {
    return StreamSupport.stream(new OneAhead<>(source.iterator()), false);
  }

  /** Waits for the work in hand, since an interrupt would close any file that it is reading. */
  @Override
  public void close() {
    threads.shutdown();
    Tasks.awaitEnd(threads);
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "ventral-ahead");
    thread.setDaemon(true);
    return thread;
  }

  private final class OneAhead<T> extends Spliterators.AbstractSpliterator<T> {
    private final Iterator<T> source;
    private @Nullable Future<Optional<T>> pending;

    OneAhead(Iterator<T> source) {
      super(Long.MAX_VALUE, Spliterator.ORDERED);
      this.source = source;
    }

    @Override
    public boolean tryAdvance(Consumer<? super T> action) {
      if (pending == null) {
        pending = startNext();
      }
      Optional<T> next = Tasks.await(pending);
      if (next.isPresent()) {
        pending = startNext();
        action.accept(next.get());
      }
      return next.isPresent();
    }

    private Future<Optional<T>> startNext() {
      try {
        return threads.submit(
            () -> source.hasNext() ? Optional.of(source.next()) : Optional.empty());
      } catch (RejectedExecutionException e) {
        throw new IllegalStateException("the owner of this stream is closed", e);
      }
    }
  }
}
