package dev.ventral.internal.run;

import dev.ventral.job.Job;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Threads that run tasks a little ahead of a consumer, who gets the results in order. */
final class Workers implements AutoCloseable {
  private static final int TASKS_AHEAD_PER_THREAD = 3;
  private static final long CANCELLATION_CHECK_MILLIS = 100;

  private final ThreadPoolExecutor pool;
  private final Job job;

  Workers(int threads, Job job) {
    this.job = job;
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
  <T> Stream<T> inOrder(Iterator<Callable<T>> tasks) {
    Deque<Future<T>> started = new ArrayDeque<>();
    java.util.Spliterator<T> results =
        new java.util.Spliterators.AbstractSpliterator<>(
            Long.MAX_VALUE, java.util.Spliterator.ORDERED) {
          @Override
          public boolean tryAdvance(Consumer<? super T> consumer) {
            while (started.size() < TASKS_AHEAD_PER_THREAD * pool.getCorePoolSize()
                && tasks.hasNext()) {
              checkOpen();
              started.add(pool.submit(tasks.next()));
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

  void checkOpen() {
    if (pool.isShutdown()) {
      throw new IllegalStateException("the model has been closed");
    }
  }

  /** Drops the tasks that wait, and lets those that run finish, as they hold device memory. */
  @Override
  public void close() {
    pool.shutdown();
    pool.getQueue().forEach(task -> ((Future<?>) task).cancel(false));
    boolean interrupted = false;
    while (!pool.isTerminated()) {
      try {
        pool.awaitTermination(1, TimeUnit.MINUTES);
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private <T> T await(Future<T> task) {
    while (true) {
      job.checkCancelled();
      try {
        return task.get(CANCELLATION_CHECK_MILLIS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException e) {
        checkOpen();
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
