package dev.ventral.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.job.Job;
import java.util.Iterator;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LookAheadTest {
  private static int mostAhead(long bytesEach) {
    AtomicInteger drawn = new AtomicInteger();
    Iterator<Workers.Task<Integer>> tasks =
        Stream.<Workers.Task<Integer>>generate(
                () -> {
                  int number = drawn.getAndIncrement();
                  return meter -> {
                    meter.accept(bytesEach);
                    return number;
                  };
                })
            .iterator();
    try (Workers workers = new Workers(16, 1000, Job.defaults());
        Stream<Integer> results = workers.inOrder(tasks)) {
      return results.limit(200).mapToInt(number -> drawn.get() - number).max().orElseThrow();
    }
  }

  @Test
  void resultsInFlightAreBoundedInBytesAndNotOnlyByThreads() {
    assertThat(mostAhead(1)).isEqualTo(3 * 16);
    assertThat(mostAhead(200)).isEqualTo(5);
    assertThat(mostAhead(5000)).isEqualTo(2);
  }
}
