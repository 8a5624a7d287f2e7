package dev.ventral.sparse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ventral.engine.Array;
import dev.ventral.job.Job;
import dev.ventral.testing.Recorder;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** KSVD with a cache. */
class ResumingTest {
  private static final String STAGE = "learning atoms";
  private static final Array SIGNALS = Planted.of(10, 8, 3, 40, 2).signals();
  private static final Ksvd KSVD = Ksvd.of(10, 3).withIterations(8);

  @TempDir Path cache;

  @Test
  void aStoppedRunGoesOnToTheSameBits() {
    for (Ksvd ksvd : List.of(KSVD, Ksvd.of(10, StoppingRule.ofMaxError(0.4)).withIterations(8))) {
      Recorder first = new Recorder();
      Job stopping = job(first).withCancellation(() -> first.steps(STAGE).contains(3L));
      assertThatThrownBy(() -> ksvd.learn(SIGNALS, stopping))
          .isInstanceOf(CancellationException.class);
      Recorder second = new Recorder();

      assertThat(ksvd.learn(SIGNALS, job(second))).isEqualTo(ksvd.learn(SIGNALS, Job.defaults()));
      assertThat(second.steps(STAGE)).containsExactly(3L, 4L, 5L, 6L, 7L, 8L);
    }
  }

  @Test
  void aFinishedRunCanBeLengthenedOrShortened() {
    KSVD.learn(SIGNALS, job(new Recorder()));

    for (int iterations : List.of(10, 4)) {
      Ksvd other = KSVD.withIterations(iterations);
      Recorder recorder = new Recorder();
      assertThat(other.learn(SIGNALS, job(recorder)))
          .isEqualTo(other.learn(SIGNALS, Job.defaults()));
      assertThat(recorder.steps(STAGE)).startsWith(iterations == 10 ? 7L : 0L);
    }
  }

  @Test
  void anyOtherInputStartsAfresh() {
    KSVD.learn(SIGNALS, job(new Recorder()));
    Array changed = Planted.scaled(SIGNALS, 1);
    changed.data()[100] += 1;

    assertStartsAfresh(KSVD, changed, 0);
    assertStartsAfresh(KSVD, SIGNALS, 1);
    for (Ksvd other :
        List.of(
            Ksvd.of(9, 3),
            Ksvd.of(10, 2),
            Ksvd.of(10, StoppingRule.ofSparsity(3).withMaxError(0.1)),
            Ksvd.of(10, StoppingRule.ofSparsity(3).withTolerance(0.1)),
            KSVD.withIncoherence(0.1),
            KSVD.withSamples(30),
            KSVD.withUpdate(Ksvd.Update.SEQUENTIAL),
            KSVD.withInitial(SIGNALS.rows(0, 10)))) {
      assertStartsAfresh(other.withIterations(8), SIGNALS, 0);
    }
  }

  private void assertStartsAfresh(Ksvd ksvd, Array signals, long seed) {
    Recorder recorder = new Recorder();
    ksvd.learn(signals, job(recorder).withSeed(seed));
    assertThat(recorder.steps(STAGE)).startsWith(0L);
  }

  private Job job(Recorder recorder) {
    return Job.defaults().withCache(cache).withListener(recorder);
  }
}
