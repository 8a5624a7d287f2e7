package dev.ventral.internal.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.ventral.engine.Array;
import dev.ventral.job.Job;
import dev.ventral.sparse.Dictionary;
import dev.ventral.sparse.Ksvd;
import dev.ventral.sparse.SparseCoder;
import dev.ventral.sparse.StoppingRule;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Coding and learning to an error bound, on this engine and in float64 on {@code reference}. */
@ExtendWith(Emulator.class)
class SparseCodingTest {
  private static final Job REFERENCE = Job.defaults().withEngine("reference");
  private static final Job CUDA = Job.defaults().withEngine("cuda");
  private static final Array SIGNALS = Samples.gaussian(1, 100, 12);

  @ParameterizedTest
  @ValueSource(doubles = {3.4, 1, 1e-4})
  void codesAreTheSame(double maxError) {
    assertThat(codes(maxError, CUDA)).containsExactly(codes(maxError, REFERENCE), within(1e-4f));
  }

  @Test
  void learningIsTheSame() {
    Ksvd ksvd = Ksvd.of(40, StoppingRule.ofMaxError(3)).withIterations(3);

    Dictionary expected = ksvd.learn(SIGNALS, REFERENCE);

    assertThat(expected.history()).anyMatch(step -> step.replaced() > 0);
    assertThat(ksvd.learn(SIGNALS, CUDA).atoms().data())
        .containsExactly(expected.atoms().data(), within(1e-3f));
  }

  private static float[] codes(double maxError, Job job) {
    try (SparseCoder coder =
        SparseCoder.open(Samples.unitRows(2, 30, 12), StoppingRule.ofMaxError(maxError), job)) {
      return coder.encode(SIGNALS).dense().data();
    }
  }
}
