package dev.ventral.internal.fusion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.ventral.engine.Array;
import dev.ventral.engine.op.MatMul;
import dev.ventral.internal.linalg.Lapack;
import dev.ventral.internal.linalg.Matrix;
import dev.ventral.job.Job;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CorrelationTest {
  private static final double[] POINT = {-2.3, 0.4, -3.1, 0.9};

  @ParameterizedTest(name = "{0} rows of {1} and {2}")
  @CsvSource({"30, 50, 70", "30, 70, 8", "40, 5, 9"})
  void gradientMatchesFiniteDifferences(int rows, int firstLength, int secondLength) {
    Array first = Latent.standardised(rows, firstLength, 1);
    Array second = Latent.standardised(rows, secondLength, 2);
    double[] gradient = TemplatePair.correlate(first, second, POINT).gradient();

    for (int parameter = 0; parameter < 4; parameter++) {
      double[] above = POINT.clone();
      double[] below = POINT.clone();
      above[parameter] += 1e-5;
      below[parameter] -= 1e-5;
      double slope =
          (TemplatePair.correlate(first, second, above).value()
                  - TemplatePair.correlate(first, second, below).value())
              / 2e-5;
      assertThat(Math.abs(slope)).isGreaterThan(1e-6);
      assertThat(gradient[parameter]).isCloseTo(slope, within(1e-8));
    }
  }

  @ParameterizedTest(name = "{0} rows of {1} and {2}")
  @CsvSource({"30, 50, 70", "30, 70, 8", "40, 5, 9"})
  void valueIsTheTopSingularValueOfTheWhitenedViews(int rows, int firstLength, int secondLength) {
    View first = new View(Latent.standardised(rows, firstLength, 1), new Template(-2, 2));
    View second = new View(Latent.standardised(rows, secondLength, 2), new Template(-3, 1.5));

    Matrix product = Lapack.multiply(whitened(first), MatMul.ROWS_BY_ROWS, whitened(second));
    double expected = Math.sqrt(Lapack.symmetricEigen(Lapack.gramOfRows(product)).values()[0]);

    assertThat(new Correlation(first, second).value()).isCloseTo(expected, within(1e-10));
  }

  @Test
  void theSearchRaisesTheCorrelationWithinItsBounds() {
    Array first = Latent.standardised(60, 12, 1);
    Array second = Latent.standardised(60, 9, 2);
    double start =
        new Correlation(new View(first, new Template(-2, 2)), new View(second, new Template(-2, 2)))
            .value();

    TemplatePair pair = TemplatePair.fit(Job.defaults(), first, second);

    assertThat(pair.correlation())
        .isGreaterThan(start + 1e-3)
        .isEqualTo(
            new Correlation(new View(first, pair.first()), new View(second, pair.second()))
                .value());
    assertThat(List.of(pair.first(), pair.second()))
        .allSatisfy(
            template -> {
              assertThat(template.mean()).isBetween(-4.0, -2.0);
              assertThat(template.deviation()).isBetween(1.0, 4.0);
            });
  }

  private static Matrix whitened(View view) {
    int rows = view.z().rows();
    Lapack.Eigen eigen = Lapack.symmetricEigen(Lapack.gramOfRows(view.z()));
    assertThat(Arrays.stream(eigen.values()).sum())
        .as("rows of unit mean square")
        .isCloseTo(rows, within(1e-9));
    double[] vectors = eigen.vectors().data();
    Arrays.setAll(
        vectors,
        at -> {
          double value = Math.max(eigen.values()[at / rows], 0);
          return vectors[at] * Math.sqrt(value / (value + rows / 800.0));
        });
    return eigen.vectors();
  }
}
