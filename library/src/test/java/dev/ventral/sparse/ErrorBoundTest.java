package dev.ventral.sparse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.ventral.engine.Array;
import dev.ventral.engine.SparseArray;
import dev.ventral.job.Job;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Coding and learning until the residual is small enough. */
class ErrorBoundTest {
  private static final Job JOB = Job.defaults();
  private static final Planted DENSE = Planted.of(48, 16, 30, 60, 3);
  private static final Array AXES =
      Array.ofRows(new float[] {1, 0, 0}, new float[] {0, 1, 0}, new float[] {0, 0, 1});

  @ParameterizedTest
  @CsvSource({
    "reference, 0, 2", "cpu, 0, 5", "cpu, 0, 2", "cpu, 0, 0.1", "cpu, 0, 1e-4",
    "reference, 1e-6, 0", "cpu, 1e-6, 0", "cpu, 1e-4, 0", "cpu, 0.05, 0", "cpu, 0.3, 1.5"
  })
  void codesMeetTheBoundWithTheAtomsOfAFloat64Pursuit(
      String engine, double tolerance, double maxError) {
    StoppingRule rule = StoppingRule.ofSparsity(16).withTolerance(tolerance).withMaxError(maxError);

    Array codes = encode(DENSE.atoms(), rule, DENSE.signals(), JOB.withEngine(engine)).dense();

    for (int row = 0; row < 60; row++) {
      float[] signal = DENSE.signals().row(row);
      double bound = Math.max(maxError, tolerance * TextbookOmp.norm(signal));
      assertThat(TextbookOmp.residual(DENSE.atoms(), signal, codes.row(row)))
          .isLessThanOrEqualTo(bound);
      assertThat(support(codes.row(row)))
          .isEqualTo(TextbookOmp.support(DENSE.atoms(), signal, 16, bound));
    }
  }

  @Test
  void aFineToleranceIsMetWhereTheCoefficientsFallAway() {
    Array signal = Array.ofRows(new float[] {1, 5e-6f, 5e-7f});

    assertThat(encode(AXES, StoppingRule.ofSparsity(3).withTolerance(1e-6), signal, JOB).dense())
        .isEqualTo(Array.ofRows(new float[] {1, 5e-6f, 0}));
  }

  @Test
  void aResidualOnTheBoundIsWithinIt() {
    Array signals = Array.ofRows(new float[] {0, 3, 4}, new float[] {12, 4, 3}, new float[3]);

    assertThat(encode(AXES, StoppingRule.ofMaxError(5), signals, JOB).dense().data())
        .containsExactly(0, 0, 0, 12, 0, 0, 0, 0, 0);
  }

  @Test
  void theSparsityStillLimitsACode() {
    SparseArray codes =
        encode(DENSE.atoms(), StoppingRule.ofMaxError(1e-3).withSparsity(4), DENSE.signals(), JOB);

    assertThat(codes.dense())
        .isEqualTo(encode(DENSE.atoms(), StoppingRule.ofSparsity(4), DENSE.signals(), JOB).dense());
  }

  @Test
  void codesGrowPastTheLongestThatAnEngineMakes() {
    Planted wide = Planted.of(400, 300, 400, 1, 5);

    SparseArray codes = encode(wide.atoms(), StoppingRule.ofMaxError(1e-3), wide.signals(), JOB);

    assertThat(codes.entries()).isGreaterThan(256);
    assertThat(TextbookOmp.residual(wide.atoms(), wide.signals().row(0), codes.dense().row(0)))
        .isLessThanOrEqualTo(1e-3);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0x1p-100, 0x1p-31, 0x1p29, 0x1p100})
  void theBoundScalesWithTheSignals(double factor) {
    Array expected =
        encode(DENSE.atoms(), StoppingRule.ofMaxError(2), DENSE.signals(), JOB).dense();
    Array signals = Planted.scaled(DENSE.signals(), factor);

    Array codes = encode(DENSE.atoms(), StoppingRule.ofMaxError(2 * factor), signals, JOB).dense();

    assertThat(Planted.scaled(codes, 1 / factor).data())
        .containsExactly(expected.data(), within(1e-4f));
  }

  @Test
  void manyCodesAreTheSameOnAnyNumberOfThreads() {
    Planted many = Planted.of(48, 16, 4, 9000, 4);
    StoppingRule rule = StoppingRule.ofMaxError(0.01);

    Array codes = encode(many.atoms(), rule, many.signals(), JOB.withThreads(3)).dense();

    assertThat(encode(many.atoms(), rule, many.signals(), JOB.withThreads(1)).dense())
        .isEqualTo(codes);
    assertThat(IntStream.range(0, 9000))
        .allMatch(
            row ->
                TextbookOmp.residual(many.atoms(), many.signals().row(row), codes.row(row))
                    <= 0.01);
  }

  @Test
  void aBoundThatRoundingWouldBreakIsRefused() {
    StoppingRule relative = StoppingRule.ofSparsity(16).withTolerance(1e-9);

    assertThatIllegalArgumentException()
        .isThrownBy(() -> encode(DENSE.atoms(), relative, DENSE.signals(), JOB))
        .withMessageContainingAll("float32", "row 0", "tolerance");
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> encode(DENSE.atoms(), StoppingRule.ofMaxError(1e-20), DENSE.signals(), JOB))
        .withMessageContainingAll("float32", "max error");
  }

  @Test
  void atomsThatDoNotSpanTheSignalsLeaveWhatTheyMust() {
    Array signal = Array.ofRows(new float[] {1, 2, 3});

    assertThat(encode(AXES.rows(0, 2), StoppingRule.ofMaxError(1), signal, JOB).dense().data())
        .containsExactly(1, 2);
  }

  @Test
  void badRulesAreRefusedWithTheirValues() {
    for (double bad : new double[] {-1, Double.NaN, Double.POSITIVE_INFINITY}) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> StoppingRule.ofMaxError(bad))
          .withMessageContaining("max error " + bad);
    }
    assertThatIllegalArgumentException()
        .isThrownBy(() -> StoppingRule.ofMaxError(0))
        .withMessageContaining("give a sparsity");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> StoppingRule.ofSparsity(0))
        .withMessageContaining("sparsity 0");
  }

  @Test
  void learningToABoundShortensTheCodesAtAnyScale() {
    Planted planted = Planted.of(30, 20, 3, 2000, 7);
    StoppingRule rule = StoppingRule.ofMaxError(0.75);
    Array start = Planted.of(30, 20, 1, 1, 8).atoms();

    Dictionary learned =
        Ksvd.of(30, rule).withInitial(start).withIterations(30).learn(planted.signals(), JOB);

    assertThat(planted.recoveredBy(learned.atoms())).isGreaterThan(0.8);
    assertThat(encode(learned.atoms(), rule, planted.signals(), JOB).entries())
        .isLessThan(encode(start, rule, planted.signals(), JOB).entries() / 2);
    assertThat(
            Ksvd.of(30, StoppingRule.ofMaxError(0.75 * 0x1p-90))
                .withInitial(start)
                .withIterations(30)
                .learn(Planted.scaled(planted.signals(), 0x1p-90), JOB))
        .isEqualTo(learned);
  }

  @Test
  void signalsThatAreAllWithinTheBoundTeachNothing() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Ksvd.of(8, StoppingRule.ofMaxError(100)).learn(DENSE.signals(), JOB))
        .withMessageContaining("nothing to learn");
  }

  private static List<Integer> support(float[] code) {
    return IntStream.range(0, code.length).filter(atom -> code[atom] != 0).boxed().toList();
  }

  static SparseArray encode(Array atoms, StoppingRule rule, Array signals, Job job) {
    try (SparseCoder coder = SparseCoder.open(atoms, rule, job)) {
      return coder.encode(signals);
    }
  }
}
