package dev.ventral.internal.cpu.core;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs loops on a bounded number of threads, callers included.
 *
 * <p>A thread computes only while it holds a seat. A caller waits for one. Helpers take the seats
 * that are free, and give them up between tasks as soon as a caller waits. So one caller spreads
 * over every seat, and as many callers as seats each keep to their own.
 */
public final class Workers implements AutoCloseable {
  /** Work on the indices from {@code from} up to but not including {@code to}. */
  @FunctionalInterface
  public interface Range {
    void run(int from, int to);
  }

  /** Values that are worth waking a thread for, when each costs a few instructions. */
  private static final int LIGHT_TASK = 1 << 16;

  private final int threads;
  private final Semaphore seats;
  private final Set<Thread> seated = ConcurrentHashMap.newKeySet();
  private final ExecutorService helpers = Executors.newCachedThreadPool(Workers::daemon);

  public Workers(int threads) {
    this.threads = threads;
    this.seats = new Semaphore(threads, true);
  }

  /** Returns the most threads that compute at once. No result may depend on it. */
  public int threads() {
    return threads;
  }

  /** Runs tasks 0 to {@code tasks} − 1 in any order, and waits for them. Loops may be nested. */
  public void forEach(int tasks, IntConsumer task) {
    Loop loop = new Loop(tasks, task);
    if (seated.contains(Thread.currentThread())) {
      loop.lead();
    } else {
      seats.acquireUninterruptibly();
      inSeat(loop::lead);
    }
  }

  /** Runs {@code count} indices as ranges of {@code size}; only the last may be shorter. */
  public void forRanges(int count, int size, Range range) {
    forEach(
        Sizes.pieces(count, size),
        task -> range.run(task * size, (int) Math.min(count, (task + 1L) * size)));
  }

  /** Runs ranges of rows, for work that costs a few instructions for each value of a row. */
  public void forRows(int rows, int rowLength, Range range) {
    forRanges(rows, Math.max(1, LIGHT_TASK / Math.max(1, rowLength)), range);
  }

  @Override
  public void close() {
    helpers.shutdown();
  }

  private void inSeat(Runnable work) {
    try {
      seated.add(Thread.currentThread());
      work.run();
    } finally {
      seated.remove(Thread.currentThread());
      seats.release();
    }
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "ventral-cpu");
    thread.setDaemon(true);
    return thread;
  }

  private final class Loop {
    private final int tasks;
    private final IntConsumer task;
    private final AtomicLong next = new AtomicLong();
    private final AtomicInteger onTheirWay = new AtomicInteger();
    private final Phaser running = new Phaser(1);
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    Loop(int tasks, IntConsumer task) {
      this.tasks = tasks;
      this.task = task;
    }

    void lead() {
      do {
        recruit();
      } while (runNext());
      running.arriveAndAwaitAdvance();
      Throwable thrown = failure.get();
      if (thrown instanceof Error error) {
        throw error;
      }
      if (thrown instanceof RuntimeException exception) {
        throw exception;
      }
    }

    private void recruit() {
      while (spareTasks() > 0 && !seats.hasQueuedThreads() && seats.tryAcquire()) {
        running.register();
        onTheirWay.incrementAndGet();
        try {
          helpers.execute(this::help);
        } catch (RuntimeException | Error noThread) {
          seats.release();
          running.arriveAndDeregister();
          fail(noThread);
        }
      }
    }

    /**
     * Counts the tasks left once the leader and each helper on its way have taken one. A helper
     * arrives before it takes a task, so in this order of reading it is never counted twice.
     */
    private long spareTasks() {
      return tasks - next.get() - onTheirWay.get() - 1;
    }

    private void help() {
      onTheirWay.decrementAndGet();
      try {
        inSeat(
            () -> {
              boolean more = true;
              while (more && !seats.hasQueuedThreads()) {
                more = runNext();
              }
            });
      } finally {
        running.arriveAndDeregister();
      }
    }

    private boolean runNext() {
      long index = next.getAndIncrement();
      if (index >= tasks) {
        return false;
      }
      try {
        task.accept((int) index);
      } catch (RuntimeException | Error thrown) {
        fail(thrown);
      }
      return true;
    }

    private void fail(Throwable thrown) {
      failure.compareAndSet(null, thrown);
      next.set(tasks);
    }
  }
}
