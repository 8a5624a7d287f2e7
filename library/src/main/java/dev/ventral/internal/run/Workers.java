package dev.ventral.internal.run;

import dev.ventral.internal.job.Tasks;
import dev.ventral.job.Job;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Threads that run tasks a little ahead of a consumer, who gets the results in order. */
final class Workers implements AutoCloseable {
  private static final int TASKS_AHEAD_PER_THREAD = 3;

  /** How many tasks start before the first has shown how much memory one takes. */
  private static final int FIRST_TASKS = 2;

  private static final long CANCELLATION_CHECK_MILLIS = 100;

  private final ThreadPoolExecutor pool;
  private final Job job;
  private final long bytesAhead;

  /** Calls on callers' own threads share this lock, and closing takes it alone. */
  private final ReadWriteLock calls = new ReentrantReadWriteLock();

  /** Work that tells a meter how many bytes it holds, as soon as it knows. */
  interface Task<T> {
    T run(LongConsumer meter) throws IOException;
  }

  Workers(int threads, long bytesAhead, Job job) {
    this.job = job;
    this.bytesAhead = bytesAhead;
    this.pool =
        new ThreadPoolExecutor(
            threads,
            threads,
            30,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            task -> {
              Thread thread = new Thread(task, "ventral-worker");
              thread.setDaemon(true);
              return thread;
            });
    pool.allowCoreThreadTimeOut(true);
  }

  /**
   * Returns a lazy stream of the results. Tasks are drawn from the iterator on the consumer's
   * thread.
   */
  <T> Stream<T> inOrder(Iterator<Task<T>> tasks) {
    LongAccumulator largest = new LongAccumulator(Math::max, 0);
    Deque<Future<T>> started = new ArrayDeque<>();
    java.util.Spliterator<T> results =
        new java.util.Spliterators.AbstractSpliterator<>(
            Long.MAX_VALUE, java.util.Spliterator.ORDERED) {
          @Override
          public boolean tryAdvance(Consumer<? super T> consumer) {
            while (started.size() < tasksAhead(largest.get()) && tasks.hasNext()) {
              Task<T> task = tasks.next();
              started.add(whileOpen(() -> pool.submit(() -> task.run(largest::accumulate))));
            }
            if (started.isEmpty()) {
              return false;
            }
            consumer.accept(await(started.remove()));
            return true;
          }
        };
    return StreamSupport.stream(results, false)
        .onClose(() -> started.forEach(task -> task.cancel(false)));
  }

  /** Runs something on the calling thread, and makes {@link #close} wait for it. */
  <T> T whileOpen(Supplier<T> call) {
    calls.readLock().lock();
    try {
      checkOpen();
      return call.get();
    } finally {
      calls.readLock().unlock();
    }
  }

  private long tasksAhead(long bytesEach) {
    return bytesEach == 0
        ? FIRST_TASKS
        : Math.max(
            1,
            Math.min(
                bytesAhead / bytesEach, (long) TASKS_AHEAD_PER_THREAD * pool.getCorePoolSize()));
  }

  private void checkOpen() {
    if (pool.isShutdown()) {
      throw new IllegalStateException("the model has been closed");
    }
  }

  /** Drops the tasks that wait, and lets those that run finish, as they hold device memory. */
  @Override
  public void close() {
    calls.writeLock().lock();
    try {
      pool.shutdown();
    } finally {
      calls.writeLock().unlock();
    }
    pool.getQueue().forEach(task -> ((Future<?>) task).cancel(false));
    Tasks.awaitEnd(pool);
  }

  private <T> T await(Future<T> task) {
    while (true) {
      job.checkCancelled();
      try {
        return task.get(CANCELLATION_CHECK_MILLIS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException e) {
        checkOpen();
      } catch (CancellationException e) {
        checkOpen();
        throw e;
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      } catch (ExecutionException e) {
        if (e.getCause() instanceof Error error) {
          throw error;
        }
        throw e.getCause() instanceof RuntimeException failure
            ? failure
            : new IllegalStateException(e);
      }
    }
  }
}
