package dev.ventral.internal.fusion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.ventral.engine.Array;
import dev.ventral.internal.layer.HostRows;
import dev.ventral.layer.Rows;
import org.junit.jupiter.api.Test;

class UnseenProjectionsTest {
  /** The corners of a triangle, on its principal axes. Their total variance is 8. */
  private static final Array CORNERS =
      Array.ofRows(new float[] {-3, -1}, new float[] {3, -1}, new float[] {0, 2});

  @Test
  void withEveryComponentAPointFallsOntoTheSpanOfTheOthers() {
    Rows unseen = new UnseenProjections(Rows.of(CORNERS), 8);
    assertThat(HostRows.row(unseen, 2)).containsExactly(new float[] {0, -1}, within(1e-5f));
    // The angle at the top is a right angle.
    assertThat(HostRows.row(unseen, 0)).containsExactly(new float[] {0, 2}, within(1e-5f));
  }

  @Test
  void theTotalVarianceStandsInForADroppedComponent() {
    Array first = Array.ofRows(new float[] {-3}, new float[] {3}, new float[] {0});
    assertThat(HostRows.row(new UnseenProjections(Rows.of(first), 8), 0))
        .containsExactly(new float[] {0}, within(1e-5f));
  }

  @Test
  void identicalImagesStayAtZero() {
    Array blank = Array.ofRows(new float[2], new float[2], new float[2]);
    assertThat(HostRows.row(new UnseenProjections(Rows.of(blank), 0), 0)).containsExactly(0, 0);
  }
}
