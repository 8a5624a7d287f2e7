package dev.ventral.sparse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.ventral.engine.Array;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Shape;
import dev.ventral.internal.sparse.Atoms;
import dev.ventral.job.Job;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Signals whose detail is small beside a constant that they all share. */
class OffsetTest {
  private static final Job JOB = Job.defaults();
  private static final Planted PLANTED = Planted.of(20, 32, 2, 600, 1);
  private static final double DETAIL = squares(Atoms.norms(PLANTED.signals()));

  @ParameterizedTest
  @ValueSource(floats = {1e3f, 1e5f})
  void theDetailIsCodedAfterAConstantAtom(float offset) {
    Array constant = plus(Array.zeros(Shape.of(1, 32)), 1);
    Array atoms = HostArray.stack(List.of(constant, PLANTED.atoms())).dense();

    assertThat(error(atoms, 6, plus(PLANTED.signals(), offset))).isLessThan(0.01 * DETAIL);
  }

  @Test
  void nearlyParallelAtomsAreUsedTogether() {
    Array atoms = Atoms.unit(plus(PLANTED.atoms(), 1000));

    assertThat(
            ErrorBoundTest.encode(
                    atoms, StoppingRule.ofSparsity(3), plus(PLANTED.signals(), 1000), JOB)
                .entries())
        .isGreaterThan(1700);
    assertThat(error(atoms, 20, plus(PLANTED.signals(), 1000))).isLessThan(0.2 * DETAIL);
  }

  @ParameterizedTest
  @ValueSource(floats = {4, 1e3f, 1e4f})
  void learningSpendsOneAtomOnTheOffset(float offset) {
    Array signals = plus(PLANTED.signals(), offset);

    Dictionary learned = Ksvd.of(21, 3).withIterations(30).learn(signals, JOB);

    double error = error(learned.atoms(), 3, signals);
    assertThat(error).isLessThan(0.08 * DETAIL);
    assertThat(learned.history().get(29).error() * squares(Atoms.norms(signals)))
        .isCloseTo(error, withinPercentage(5));
  }

  private static double error(Array atoms, int sparsity, Array signals) {
    Array codes =
        ErrorBoundTest.encode(atoms, StoppingRule.ofSparsity(sparsity), signals, JOB).dense();
    return squares(
        IntStream.range(0, signals.shape().rows())
            .mapToDouble(row -> TextbookOmp.residual(atoms, signals.row(row), codes.row(row)))
            .toArray());
  }

  private static double squares(double[] values) {
    return Arrays.stream(values).map(value -> value * value).sum();
  }

  private static Array plus(Array array, float offset) {
    float[] data = array.data().clone();
    for (int i = 0; i < data.length; i++) {
      data[i] += offset;
    }
    return Array.of(array.shape(), data);
  }
}
