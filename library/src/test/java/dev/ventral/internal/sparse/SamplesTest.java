package dev.ventral.internal.sparse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.Shape;
import dev.ventral.job.Job;
import dev.ventral.sparse.Dictionary;
import dev.ventral.sparse.Ksvd;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SamplesTest {
  private static final Job JOB = Job.defaults();

  @ParameterizedTest(name = "sparse {0}")
  @ValueSource(booleans = {false, true})
  void learningFromDiskGivesTheSameBitsAsFromMemory(boolean sparse) {
    assertThat(learn(sparse, 0, 3)).isEqualTo(learn(sparse, Long.MAX_VALUE, 3));
  }

  @Test
  void statisticsAreSummedOverChunks() {
    assertThat(learn(false, 0, 3).atoms().data())
        .containsExactly(learn(false, 0, 1).atoms().data(), within(1e-3f));
  }

  @Test
  void neighbouringChunksJoinInOrder() {
    try (Samples samples = new Samples(1, JOB, 0)) {
      for (int value = 1; samples.chunks() < 4; value++) {
        samples.add(Array.ofRows(new float[] {value}));
      }
      assertThat(samples.joined(1, 2).dense().data()).containsExactly(2, 3);
      assertThat(samples.joined(2, 8).dense().data()).containsExactly(3, 4);
    }
  }

  @Test
  void aShortDrawStartsALongerOne() {
    int[] all = Draw.distinct(100, 100, new SplittableRandom(3));
    assertThat(all)
        .containsExactlyInAnyOrder(IntStream.range(0, 100).toArray())
        .startsWith(Draw.distinct(10, 100, new SplittableRandom(3)));
  }

  private static Dictionary learn(boolean sparse, long heapBytes, int chunks) {
    SplittableRandom random = new SplittableRandom(5);
    Array rows = Array.zeros(Shape.of(600, 40));
    for (int i = 0; i < rows.data().length; i++) {
      rows.data()[i] = random.nextInt(4) == 0 ? random.nextFloat() : 0;
    }
    try (Engine engine = JOB.openEngine();
        Samples samples = new Samples(40, JOB, heapBytes)) {
      for (int chunk = 0; chunk < chunks; chunk++) {
        Array piece = rows.rows(600 / chunks * chunk, 600 / chunks * (chunk + 1));
        samples.add(sparse ? piece.sparse() : piece);
        assertThat(samples.chunks()).isEqualTo(chunk + 1);
      }
      Dictionary start = new Dictionary(Atoms.drawn(samples, 20, 0, random), List.of());
      Dictionary learned;
      try (DictionaryLearner learner =
          new DictionaryLearner(
              engine, samples, new Objective(3, 0, 0), Ksvd.Update.PARALLEL, JOB)) {
        learned = learner.learn("learning", start, 2, state -> {});
      }
      assertThat(engine.liveBytes()).isZero();
      return learned;
    }
  }
}
