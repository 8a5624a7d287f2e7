package dev.ventral.fusion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.internal.fusion.Latent;
import dev.ventral.internal.layer.HostRows;
import dev.ventral.internal.layer.Scenes;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FusionTest {
  private static final int ROWS = 24;
  private static final Array A = Latent.feature(ROWS, 40, 1);
  private static final Array B = Latent.feature(ROWS, 6, 2);
  private static final Array C = Latent.feature(ROWS, 9, 3);

  @Test
  void outputsAreStandardisedAndInputsUnchanged() {
    Array fused = Fusion.incremental(List.of(A, B)).apply(List.of(A, B));

    assertThat(fused.shape()).isEqualTo(Shape.of(ROWS, 46));
    for (int column = 0; column < 46; column++) {
      double[] values = Scenes.values(columns(fused, column).data()).toArray();
      assertThat(Arrays.stream(values).sum()).isCloseTo(0, within(1e-4));
      assertThat(Arrays.stream(values).map(x -> x * x).sum()).isCloseTo(ROWS, within(1e-3));
    }
    assertThat(A).isEqualTo(Latent.feature(ROWS, 40, 1));
  }

  @Test
  void incrementalFusesEachResultWithTheNext() {
    Array firstTwo = Fusion.incremental(List.of(A, B)).apply(List.of(A, B));
    Fusion all = Fusion.incremental(List.of(A, B, C));

    assertThat(all.correlations())
        .hasSize(2)
        .allMatch(correlation -> correlation > 0 && correlation < 1);
    assertThat(all.apply(List.of(A, B, C)))
        .isEqualTo(Fusion.incremental(List.of(firstTwo, C)).apply(List.of(firstTwo, C)));
  }

  @Test
  void groupedFusesJoinedFeaturesOnce() {
    List<Array> groups = List.of(A, HostRows.sideBySide(List.of(B, C)).block(0, ROWS, 0, 15));

    assertThat(Fusion.grouped(List.of(A, B, C), 1).apply(List.of(A, B, C)))
        .isEqualTo(Fusion.incremental(groups).apply(groups));
  }

  static Stream<List<Array>> awkwardViews() {
    Array constant = Array.zeros(Shape.of(ROWS, 3));
    Arrays.fill(constant.data(), 0.1f);
    Array partlyConstant = HostRows.sideBySide(List.of(constant, B)).block(0, ROWS, 0, 9);
    return Stream.of(
        List.of(A, Latent.feature(ROWS, 300, 4)),
        List.of(columns(A, 0, 1, 0, 1, 1), columns(B, 2, 2, 2)),
        List.of(partlyConstant, A),
        List.of(constant, A),
        List.of(constant, constant),
        List.of(A, A),
        List.of(A.rows(0, 2), B.rows(0, 2)));
  }

  @ParameterizedTest
  @MethodSource("awkwardViews")
  void awkwardViewsGiveFiniteResultsInAnyColumnOrder(List<Array> views) {
    List<Array> unseen =
        views.stream().map(view -> Latent.feature(5, view.shape().columns(), 9)).toList();
    Fusion forward = Fusion.incremental(views);
    // Reversing the order of the views too reverses the whole row.
    Fusion backward = Fusion.incremental(List.of(reversed(views.get(1)), reversed(views.get(0))));

    float[] fused = forward.apply(unseen).data();
    assertThat(Scenes.values(fused)).allMatch(value -> Math.abs(value) < 1e3);
    assertThat(forward.correlations().get(0)).isBetween(0.0, 1.0);
    assertThat(
            reversed(backward.apply(List.of(reversed(unseen.get(1)), reversed(unseen.get(0)))))
                .data())
        .containsExactly(fused, within(1e-4f));
  }

  @Test
  void templatesAreFittedToAtMostTwoThousandRows() {
    List<Array> views = List.of(Latent.feature(2000, 3, 1), Latent.feature(2000, 2, 2));
    List<Array> doubled =
        views.stream()
            .map(
                view ->
                    Array.ofRows(
                        IntStream.range(0, 4000)
                            .mapToObj(row -> view.row(row / 2))
                            .toArray(float[][]::new)))
            .toList();

    assertThat(Fusion.incremental(doubled).correlations().get(0))
        .isCloseTo(Fusion.incremental(views).correlations().get(0), within(1e-6));
  }

  @Test
  void faultsAreNamed() {
    Array broken = B.rows(0, ROWS);
    broken.data()[8] = Float.NaN;

    assertThatThrownBy(() -> Fusion.incremental(List.of(A)))
        .hasMessageContaining("two or more features");
    assertThatThrownBy(() -> Fusion.incremental(List.of(A, B.rows(0, 3))))
        .hasMessageContaining("[3, 6]");
    assertThatThrownBy(() -> Fusion.incremental(List.of(A, broken)))
        .hasMessageContaining("element 42");
    assertThatThrownBy(() -> Fusion.grouped(List.of(A, B), 2))
        .hasMessageContaining("choose 1 to 1");
    assertThatThrownBy(() -> Fusion.incremental(List.of(A, B)).apply(List.of(B, A)))
        .hasMessageContaining("[40, 6], not [6, 40]");
  }

  private static Array reversed(Array matrix) {
    int length = matrix.shape().columns();
    return columns(matrix, IntStream.range(0, length).map(column -> length - 1 - column).toArray());
  }

  private static Array columns(Array matrix, int... chosen) {
    Array result = Array.zeros(matrix.shape().withColumns(chosen.length));
    for (int at = 0; at < result.data().length; at++) {
      result.data()[at] = matrix.get(at / chosen.length, chosen[at % chosen.length]);
    }
    return result;
  }
}
