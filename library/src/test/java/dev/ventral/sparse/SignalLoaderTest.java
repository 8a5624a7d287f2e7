package dev.ventral.sparse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.Shape;
import dev.ventral.internal.sparse.Samples;
import dev.ventral.job.Job;
import dev.ventral.testing.Recorder;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SignalLoaderTest {
  private static final int THREADS = 3;
  private static final int ROWS = THREADS * Samples.rowsPerChunk(2);
  private static final Job JOB = Job.defaults().withThreads(THREADS);

  @Test
  void threadSafeSignalsAreReadOnceOnAllThreadsAndKeepTheirOrder() {
    CountDownLatch reading = new CountDownLatch(THREADS);
    AtomicInteger reads = new AtomicInteger();
    Signals signals =
        new Counting(true) {
          @Override
          public Array read(long from, long to) {
            reads.incrementAndGet();
            reading.countDown();
            assertThatCode(() -> assertThat(reading.await(60, TimeUnit.SECONDS)).isTrue())
                .as("every thread reads at once")
                .doesNotThrowAnyException();
            return fill(Array.zeros(Shape.of((int) (to - from), 2)), from);
          }
        };

    assertThat(firstValues(signals, ROWS)).isEqualTo(IntStream.range(0, ROWS).toArray());
    assertThat(reads).hasValue(THREADS);
  }

  @Test
  void otherSignalsMayReuseOneArray() {
    Array reused = Array.zeros(Shape.of(ROWS / THREADS, 2));
    Signals signals =
        new Counting(false) {
          @Override
          public Array read(long from, long to) {
            return fill(reused, from);
          }
        };

    assertThat(firstValues(signals, ROWS)).isEqualTo(IntStream.range(0, ROWS).toArray());
    int[] some = firstValues(signals, 1000);
    assertThat(some).hasSize(1000).isSorted().doesNotHaveDuplicates();
    assertThat(some[500]).isBetween(ROWS * 4 / 10, ROWS * 6 / 10);
  }

  @Test
  void loadingReportsItsProgress() {
    Recorder recorder = new Recorder();
    Job job = JOB.withThreads(1).withListener(recorder);
    Signals signals = Signals.of(Counting.fill(Array.zeros(Shape.of(ROWS, 2)), 0));

    try (Engine engine = job.openEngine()) {
      new SignalLoader(signals, 10, job).load(engine).close();
    }

    assertThat(recorder.steps("loading signals"))
        .containsExactly(0L, ROWS / 3L, 2L * ROWS / 3, (long) ROWS);
  }

  private static int[] firstValues(Signals signals, int most) {
    try (Engine engine = JOB.openEngine();
        Samples samples = new SignalLoader(signals, most, JOB).load(engine)) {
      Array rows = samples.rows(IntStream.range(0, samples.count()).toArray()).read(0);
      return IntStream.range(0, samples.count()).map(row -> (int) rows.get(row, 0)).toArray();
    }
  }

  /** Signals that start with their own number. */
  private abstract static class Counting implements Signals {
    private final boolean threadSafe;

    Counting(boolean threadSafe) {
      this.threadSafe = threadSafe;
    }

    static Array fill(Array rows, long from) {
      for (int row = 0; row < rows.shape().rows(); row++) {
        rows.data()[2 * row] = (float) (from + row);
      }
      return rows;
    }

    @Override
    public long count() {
      return ROWS;
    }

    @Override
    public int length() {
      return 2;
    }

    @Override
    public boolean isThreadSafe() {
      return threadSafe;
    }
  }
}
