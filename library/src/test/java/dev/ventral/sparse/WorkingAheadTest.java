package dev.ventral.sparse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.engine.SparseArray;
import dev.ventral.internal.sparse.Samples;
import dev.ventral.job.Job;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** With several threads, reading, coding and the use of codes overlap. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WorkingAheadTest {
  private static final int CHUNK = Samples.rowsPerChunk(1);
  private static final int CHUNKS = 6;

  /** Signal i is the number i + 1, and so is its code. */
  private record Counting(boolean isThreadSafe, IntConsumer beforeChunk) implements Signals {
    @Override
    public long count() {
      return (long) CHUNKS * CHUNK;
    }

    @Override
    public int length() {
      return 1;
    }

    @Override
    public Array read(long from, long to) {
      beforeChunk.accept((int) (from / CHUNK));
      Array rows = Array.zeros(Shape.of((int) (to - from), 1));
      for (int row = 0; row < rows.data().length; row++) {
        rows.data()[row] = (float) (from + row + 1);
      }
      return rows;
    }
  }

  private static SparseCoder coder(int threads) {
    return SparseCoder.open(
        Array.ofRows(new float[] {1}), 1, 0, Job.defaults().withThreads(threads));
  }

  @ParameterizedTest
  @CsvSource({"2, true, false", "1, true, true", "2, false, true"})
  void otherThreadsReadOnlyWhereBothTheJobAndTheSignalsAllowIt(
      int threads, boolean safe, boolean readHere) {
    Set<Thread> readers = ConcurrentHashMap.newKeySet();
    Signals signals = new Counting(safe, chunk -> readers.add(Thread.currentThread()));
    List<Float> firsts;
    try (SparseCoder coder = coder(threads)) {
      firsts = coder.encodeInOnePass(signals).map(codes -> codes.values()[0]).toList();
    }

    assertThat(firsts)
        .map(first -> (first.intValue() - 1) / CHUNK)
        .containsExactly(0, 1, 2, 3, 4, 5);
    assertThat(readers).allMatch(reader -> reader.equals(Thread.currentThread()) == readHere);
  }

  @Test
  void aFailureComesAfterTheChunksBeforeIt() {
    Signals signals =
        new Counting(
            true,
            chunk -> {
              if (chunk == 2) {
                throw new IllegalArgumentException("the third chunk is bad");
              }
            });
    try (SparseCoder coder = coder(2)) {
      Iterator<SparseArray> codes = coder.encodeInOnePass(signals).iterator();

      assertThat(codes.next().values()[0]).isEqualTo(1);
      assertThat(codes.next().values()[0]).isEqualTo(CHUNK + 1);
      assertThatThrownBy(codes::next)
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessage("the third chunk is bad");
    }
  }

  @Test
  void aDroppedStreamHasReadTwoChunksMoreAndNoneOnceTheCoderIsClosed() {
    Set<Integer> read = ConcurrentHashMap.newKeySet();
    CompletableFuture<Void> reachedThird = new CompletableFuture<>();
    CompletableFuture<Void> mayFinish = new CompletableFuture<>();
    AtomicBoolean interrupted = new AtomicBoolean();
    Signals signals =
        new Counting(
            true,
            chunk -> {
              if (chunk == 2) {
                reachedThird.complete(null);
                mayFinish.join();
                interrupted.set(Thread.currentThread().isInterrupted());
              }
              read.add(chunk);
            });
    try (SparseCoder coder = coder(2)) {
      assertThat(coder.encodeInOnePass(signals).findFirst()).isPresent();
      reachedThird.join();
      CompletableFuture.delayedExecutor(200, TimeUnit.MILLISECONDS)
          .execute(() -> mayFinish.complete(null));
    }

    assertThat(read).containsExactlyInAnyOrder(0, 1, 2);
    assertThat(interrupted).as("an interrupt would close the caller's file").isFalse();
  }

  @Test
  void aStreamEndsWithItsCoder() {
    Iterator<SparseArray> codes;
    try (SparseCoder coder = coder(2)) {
      codes = coder.encodeInOnePass(new Counting(true, chunk -> {})).iterator();
    }

    assertThatThrownBy(codes::next).isInstanceOf(IllegalStateException.class);
  }
}
