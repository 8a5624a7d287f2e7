package dev.ventral.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import java.util.List;
import java.util.OptionalDouble;
import org.junit.jupiter.api.Test;

class PredictionTest {
  @Test
  void doubtThatThePictureIsOfAnyClassIsSharedEqually() {
    assertThat(withConfidences(0.375, 0.125).probabilities())
        .containsExactly(entry("b", 0.625), entry("a", 0.375));
  }

  @Test
  void confidencesThatRoundPastOneStillSumToOne() {
    assertThat(withConfidences(1, 0x1p-30).probabilities().values())
        .allMatch(probability -> probability > 0 && probability < 1);
  }

  @Test
  void thereAreNoProbabilitiesWithoutConfidence() {
    Prediction older = new Prediction(0, "", List.of(new Prediction.Score("a", 1)));
    assertThatThrownBy(older::probabilities).hasMessageContaining("train its classifier again");
  }

  private static Prediction withConfidences(double best, double other) {
    return new Prediction(
        0,
        "",
        List.of(
            new Prediction.Score("b", 1, OptionalDouble.of(best)),
            new Prediction.Score("a", 0, OptionalDouble.of(other))));
  }
}
