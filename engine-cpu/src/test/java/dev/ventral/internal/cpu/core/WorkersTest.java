package dev.ventral.internal.cpu.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class WorkersTest {
  @Test
  void oneCallerSpreadsOverEveryThreadHoweverSoonItsHelpersStart() {
    int threads = 8;
    try (Workers workers = new Workers(threads)) {
      for (int round = 0; round < 500; round++) {
        CountDownLatch started = new CountDownLatch(threads);
        workers.forEach(
            threads,
            task -> {
              started.countDown();
              assertThat(opens(started)).as("all tasks run at once").isTrue();
            });
      }
    }
  }

  @Test
  void nestedLoopsOfManyCallersRunEachTaskOnceWithinTheLimit() throws InterruptedException {
    AtomicInteger computing = new AtomicInteger();
    AtomicInteger most = new AtomicInteger();
    AtomicIntegerArray runs = new AtomicIntegerArray(40);
    IntConsumer task =
        index -> {
          most.accumulateAndGet(computing.incrementAndGet(), Math::max);
          LockSupport.parkNanos(200_000);
          runs.incrementAndGet(index);
          computing.decrementAndGet();
        };
    try (Workers workers = new Workers(2)) {
      Runnable call =
          () ->
              workers.forEach(
                  4, outer -> workers.forEach(10, inner -> task.accept(10 * outer + inner)));
      List<Thread> callers = Stream.generate(() -> new Thread(call)).limit(5).toList();
      callers.forEach(Thread::start);
      for (Thread caller : callers) {
        caller.join();
      }
    }
    assertThat(most).hasValueLessThanOrEqualTo(2);
    assertThat(IntStream.range(0, runs.length()).map(runs::get)).containsOnly(5);
  }

  @Test
  void aFailureReachesTheCallerAndFreesEverySeat() {
    try (Workers workers = new Workers(2)) {
      for (int time = 0; time < 3; time++) {
        assertThatThrownBy(() -> workers.forEach(8, task -> Objects.checkIndex(task, 5)))
            .isInstanceOf(IndexOutOfBoundsException.class);
      }
      AtomicInteger indices = new AtomicInteger();
      workers.forRanges(25, 10, (from, to) -> indices.addAndGet(to - from));
      assertThat(indices).hasValue(25);
    }
  }

  private static boolean opens(CountDownLatch latch) {
    try {
      return latch.await(20, TimeUnit.SECONDS);
    } catch (InterruptedException interrupted) {
      throw new AssertionError(interrupted);
    }
  }
}
