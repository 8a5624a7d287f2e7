package dev.ventral.sparse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.job.Job;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** KSVD where every atom has only a few users. */
class FewSignalsTest {
  private static final Job JOB = Job.defaults();

  @ParameterizedTest
  @EnumSource(Ksvd.Update.class)
  void atomsThatCodeTheirFewSignalsExactlyAreKept(Ksvd.Update update) {
    for (int seed = 0; seed < 10; seed++) {
      Array signals = multiples(8, 3, new SplittableRandom(seed));

      Dictionary learned =
          Ksvd.of(8, 1).withUpdate(update).withIterations(20).learn(signals, JOB.withSeed(seed));

      assertThat(error(signals, learned.atoms(), 1)).as("seed %d", seed).isLessThan(1e-5);
      assertThat(learned.history().subList(15, 20)).allMatch(step -> step.replaced() == 0);
    }
  }

  @ParameterizedTest
  @EnumSource(Ksvd.Update.class)
  void theResultIsTheBestDictionaryReachedAndHasTheErrorReportedLast(Ksvd.Update update) {
    for (int seed = 0; seed < 10; seed++) {
      Array signals = Planted.of(10, 8, 3, 16, seed).signals();

      Dictionary learned = Ksvd.of(10, 3).withUpdate(update).withIterations(12).learn(signals, JOB);

      List<Double> errors = learned.history().stream().map(Dictionary.Iteration::error).toList();
      assertThat(errors).isSortedAccordingTo(Comparator.reverseOrder());
      assertThat(error(signals, learned.atoms(), 3)).isCloseTo(errors.get(11), within(1e-5));
    }
  }

  @Test
  void aPerfectStartIsNotLost() {
    Array signals = multiples(8, 1, new SplittableRandom(1));

    Dictionary learned = Ksvd.of(8, 1).withInitial(signals).withIterations(3).learn(signals, JOB);

    assertThat(error(signals, learned.atoms(), 1)).isLessThan(1e-6);
  }

  @Test
  void anOnlyAtomIsNeverReplacedAndBecomesThePrincipalDirection() {
    Array signals = Array.ofRows(new float[][] {{1, 0.2f}, {0.1f, 3}, {0.5f, 4}});
    for (int seed = 0; seed < 5; seed++) {
      Dictionary learned = Ksvd.of(1, 1).learn(signals, JOB.withSeed(seed));

      assertThat(learned.history()).allMatch(step -> step.replaced() == 0);
      // The smaller eigenvalue of YᵀY = [[1.26, 2.5], [2.5, 25.04]] is 1, of a trace of 26.3.
      assertThat(error(signals, learned.atoms(), 1)).isCloseTo(1 / 26.3, within(1e-4));
    }
  }

  /** Returns some multiples of each of several random directions in 12 dimensions. */
  private static Array multiples(int directions, int each, SplittableRandom random) {
    Array signals = Array.zeros(Shape.of(directions * each, 12));
    for (int direction = 0; direction < directions; direction++) {
      double[] values = IntStream.range(0, 12).mapToDouble(i -> random.nextGaussian()).toArray();
      for (int row = direction * each; row < (direction + 1) * each; row++) {
        double factor = random.nextDouble(0.5, 2);
        for (int i = 0; i < 12; i++) {
          signals.data()[row * 12 + i] = (float) (factor * values[i]);
        }
      }
    }
    return signals;
  }

  private static double error(Array signals, Array atoms, int sparsity) {
    Array codes;
    try (SparseCoder coder = SparseCoder.open(atoms, sparsity)) {
      codes = coder.encode(signals).dense();
    }
    double error = 0;
    double energy = 0;
    for (int row = 0; row < signals.shape().rows(); row++) {
      for (int i = 0; i < signals.shape().columns(); i++) {
        double residual = signals.get(row, i);
        energy += residual * residual;
        for (int atom = 0; atom < atoms.shape().rows(); atom++) {
          residual -= codes.get(row, atom) * atoms.get(atom, i);
        }
        error += residual * residual;
      }
    }
    return error / energy;
  }
}
