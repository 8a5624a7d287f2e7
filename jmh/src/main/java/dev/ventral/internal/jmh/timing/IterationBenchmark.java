package dev.ventral.internal.jmh.timing;

import dev.ventral.internal.jmh.work.Patches;
import dev.ventral.internal.jmh.work.Size;
import dev.ventral.job.Job;
import dev.ventral.job.Listener;
import dev.ventral.job.Progress;
import dev.ventral.sparse.Ksvd;
import dev.ventral.sparse.Signals;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * One iteration of MI-KSVD with 1,000 atoms on 100,000 patches of 768. The learner waits in its
 * listener between calls.
 */
@State(org.openjdk.jmh.annotations.Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH calls the set-up.
public class IterationBenchmark implements Listener {
  /** More than any trial takes, and a total that no other stage of the learning reports. */
  private static final int ITERATIONS = 99_999;

  private final Semaphore allowed = new Semaphore(0);

  /** A report for each finished iteration, or else what ended the learning. */
  private final BlockingQueue<Object> events = new LinkedBlockingQueue<>();

  private volatile boolean stopped;
  private CompletableFuture<?> learning;

  public static int samples(Size size) {
    return size.pick(200, 100_000, 100_000);
  }

  @Setup
  public void start(Conditions conditions) throws IOException, InterruptedException {
    Size size = conditions.size;
    Signals patches = new Patches(conditions.images, samples(size), size.pick(3, 16, 16));
    Ksvd ksvd = Ksvd.of(size.extent(1000), 5).withIncoherence(0.1).withIterations(ITERATIONS);
    Job job = conditions.job().withListener(this).withCancellation(() -> stopped);
    learning =
        CompletableFuture.runAsync(() -> ksvd.learn(patches, job), task -> new Thread(task).start())
            .handle(
                (nothing, failure) ->
                    events.add(Objects.requireNonNullElse(failure, new CancellationException())));
    awaitReport();
  }

  @Override
  public void progress(Progress progress) {
    if (progress.total() == ITERATIONS) {
      events.add(progress);
      allowed.acquireUninterruptibly();
    }
  }

  @Benchmark
  public void run() throws InterruptedException {
    allowed.release();
    awaitReport();
  }

  @TearDown
  public void stop() {
    stopped = true;
    allowed.release();
    learning.join();
  }

  private void awaitReport() throws InterruptedException {
    if (events.take() instanceof Throwable end) {
      throw new IllegalStateException("the learning ended", end);
    }
  }
}
