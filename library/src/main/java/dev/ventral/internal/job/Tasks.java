package dev.ventral.internal.job;

import dev.ventral.job.Job;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Runs independent pieces of host work on a job's threads. */
public final class Tasks {
  private Tasks() {}

  /** Returns the results of tasks 0 up to {@code count} in order, or throws the first failure. */
  public static <T> List<T> map(Job job, int count, IntFunction<T> task) {
    return run(job, count, task, done -> job.checkCancelled());
  }

  /** Does the same, reporting each result as a step of a stage. */
  public static <T> List<T> map(Job job, String stage, int count, IntFunction<T> task) {
    return run(job, count, task, done -> job.report(stage, done, count));
  }

  private static <T> List<T> run(Job job, int count, IntFunction<T> task, IntConsumer progress) {
    progress.accept(0);
    ExecutorService threads =
        Executors.newFixedThreadPool(Math.max(1, Math.min(job.threads(), count)));
    try {
      List<Future<T>> pending =
          IntStream.range(0, count)
              .mapToObj(index -> threads.submit(() -> task.apply(index)))
              .toList();
      List<T> results = new ArrayList<>();
      for (Future<T> result : pending) {
        results.add(await(result));
        progress.accept(results.size());
      }
      return results;
    } finally {
      threads.shutdownNow();
    }
  }

  /** Waits for a pool that has been shut down. An interrupt is kept for afterwards. */
  public static void awaitEnd(ExecutorService pool) {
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

  /** Returns a task's result, or throws what it threw. An interrupt cancels the job. */
  static <T> T await(Future<T> result) {
    try {
      return result.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("the job was cancelled");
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
