package dev.ventral.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ventral.image.ImageSource;
import dev.ventral.testing.Gratings;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OffsetCellsTest {
  private static final ImageSource IMAGE = Gratings.dataset(7, 8).images().get(1);

  @Test
  void furtherOffsetsAddWindowsToThoseOfTheFirst() {
    float[] plain = features(Gratings.TINY);
    float[] dense = features(Gratings.TINY.set("a2-cells.offsets=2"));

    assertThat(dense).hasSameSizeAs(plain);
    assertThat(IntStream.range(0, plain.length).filter(i -> plain[i] > 0 && dense[i] == 0))
        .isEmpty();
    assertThat(IntStream.range(0, plain.length).filter(i -> plain[i] == 0 && dense[i] > 0))
        .isNotEmpty();
  }

  @Test
  void aCellHasNoMoreOffsetsThanPositionsAlongItsSide() {
    assertThatThrownBy(() -> Gratings.TINY.set("a2-cells.offsets=5"))
        .hasMessageContaining("choose 1 to 4");
  }

  private static float[] features(Recipe recipe) {
    try (Predictor predictor = new Trainer().learn(recipe, Gratings.dataset(0, 3)).open();
        Stream<Features> features = predictor.features(Stream.of(IMAGE))) {
      return features.toList().get(0).values().data();
    }
  }
}
