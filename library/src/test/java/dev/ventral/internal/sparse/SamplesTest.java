package dev.ventral.internal.sparse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.job.Job;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SamplesTest {
  private static final Job JOB = Job.defaults();

  private static final Objective OBJECTIVE = new Objective(3, 0.1, 0);
  private static final Array ROWS = rows();

  @ParameterizedTest(name = "sparse {0}")
  @ValueSource(booleans = {false, true})
  void learningGivesTheSameBitsWhereverTheChunksLie(boolean sparse) {
    LearnedAtoms resident = learn(sparse, Long.MAX_VALUE, 0, 3);
    assertThat(learn(sparse, 0, Long.MAX_VALUE, 3)).as("in the heap").isEqualTo(resident);
    assertThat(learn(sparse, 0, 0, 3)).as("on disk").isEqualTo(resident);
    assertThat(learn(sparse, 33_000, 0, 3)).as("partly on disk").isEqualTo(resident);
  }

  @Test
  void statisticsAreSummedOverChunks() {
    assertThat(learn(false, 0, 0, 3).best().data())
        .containsExactly(learn(false, 0, 0, 1).best().data(), within(1e-3f));
  }

  @ParameterizedTest(name = "sparse {0}")
  @ValueSource(booleans = {false, true})
  void rowsAndEnergyAreFoundAcrossChunks(boolean sparse) {
    try (Engine engine = JOB.openEngine();
        Samples samples = filled(new Samples(engine, JOB, 33_000, 0), sparse, 3)) {
      assertThat(samples.rows(new int[] {599, 0, 200, 199, 599}).read(0).reshape(5, 40))
          .isEqualTo(
              Array.ofRows(
                  ROWS.row(599), ROWS.row(0), ROWS.row(200), ROWS.row(199), ROWS.row(599)));
      assertThat(samples.energy())
          .isCloseTo(Arrays.stream(Atoms.norms(ROWS)).map(x -> x * x).sum(), within(1e-3));
    }
  }

  @Test
  void theWorstSamplesAreFoundWithoutReadingEveryError() {
    SplittableRandom random = new SplittableRandom(9);
    Array errors = Array.zeros(Shape.of(1000, 1));
    for (int i = 0; i < 1000; i++) {
      // Whole numbers tie, and a run of large ones puts many of the worst into one group.
      errors.data()[i] = random.nextInt(200) + (i >= 60 && i < 75 ? 100 : 0);
    }
    try (Engine engine = JOB.openEngine();
        Scope scope = engine.newScope();
        CodingPass pass = CodingPass.ofErrors(scope)) {
      for (int[] range : new int[][] {{0, 70}, {70, 71}, {71, 1000}}) {
        pass.addErrors(scope.upload(Samples.asChunk(errors.rows(range[0], range[1]))));
      }
      for (int count : new int[] {1, 7, 25, 1000}) {
        assertThat(WorstSamples.find(pass, count, 150).stream().map(WorstSamples.Sample::index))
            .containsExactlyElementsOf(
                IntStream.range(0, 1000)
                    .filter(i -> errors.data()[i] > 150)
                    .boxed()
                    .sorted(Comparator.comparingDouble(i -> -errors.data()[i]))
                    .limit(count)
                    .toList());
      }
    }
  }

  @Test
  void aRunResumesWithTheSameBitsEvenFromAtomsThatAreNotItsBest() {
    try (Engine engine = JOB.openEngine();
        Samples samples = filled(new Samples(engine, JOB), false, 1)) {
      DictionaryLearner learner = DictionaryLearner.parallel(samples, OBJECTIVE, JOB);
      List<Map<String, Array>> checkpoints = new ArrayList<>();
      LearnedAtoms whole =
          learner.learn("", start(samples), 40, state -> checkpoints.add(state.get().checkpoint()));

      Map<String, Array> afterASetback =
          checkpoints.stream()
              .filter(arrays -> arrays.containsKey("latest"))
              .findFirst()
              .orElseThrow();
      for (Map<String, Array> saved : List.of(checkpoints.get(0), afterASetback)) {
        assertThat(learner.learn("", LearnedAtoms.resumed(saved), 40, state -> {}))
            .isEqualTo(whole);
      }
    }
  }

  @Test
  void aShortDrawStartsALongerOne() {
    int[] all = Draw.distinct(100, 100, new SplittableRandom(3));
    assertThat(all)
        .containsExactlyInAnyOrder(IntStream.range(0, 100).toArray())
        .startsWith(Draw.distinct(10, 100, new SplittableRandom(3)));
  }

  private static LearnedAtoms learn(boolean sparse, long engineBytes, long heapBytes, int chunks) {
    try (Engine engine = JOB.openEngine()) {
      LearnedAtoms learned;
      try (Samples samples =
          filled(new Samples(engine, JOB, engineBytes, heapBytes), sparse, chunks)) {
        LearnedAtoms start = start(samples);
        long ofSamples = engine.liveBytes();
        assertThat(ofSamples).isLessThanOrEqualTo(engineBytes);
        learned =
            DictionaryLearner.parallel(samples, OBJECTIVE, JOB).learn("", start, 2, state -> {});
        assertThat(engine.liveBytes()).as("after learning").isEqualTo(ofSamples);
      }
      assertThat(engine.liveBytes()).isZero();
      return learned;
    }
  }

  private static LearnedAtoms start(Samples samples) {
    return LearnedAtoms.startingFrom(Atoms.drawn(samples, 20, 0, new SplittableRandom(6)));
  }

  private static Samples filled(Samples samples, boolean sparse, int chunks) {
    for (int chunk = 0; chunk < chunks; chunk++) {
      Array piece = ROWS.rows(600 / chunks * chunk, 600 / chunks * (chunk + 1));
      samples.add(sparse ? piece.sparse() : piece);
      samples.flush();
    }
    return samples;
  }

  private static Array rows() {
    SplittableRandom random = new SplittableRandom(5);
    Array rows = Array.zeros(Shape.of(600, 40));
    for (int i = 0; i < rows.data().length; i++) {
      rows.data()[i] = random.nextInt(4) == 0 ? random.nextFloat() : 0;
    }
    return rows;
  }
}
