package dev.ventral.internal.layer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.engine.Array;
import dev.ventral.layer.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class RowPoolTest {
  @Test
  void selectionsShareOneSumAndOwnTheirCopies() {
    RowPool pool = new RowPool(Rows.of(Array.ofRows(new float[][] {{1}, {2}, {3}})));
    List<Integer> summed = new ArrayList<>();
    Function<Rows, float[][]> sum =
        rows -> {
          summed.add(rows.count());
          return new float[][] {{1, 2, 3}, {2, 4, 6}, {3, 6, 9}};
        };
    RowPool.Selection first = (RowPool.Selection) pool.select(new int[] {2, 0});
    RowPool.Selection second = (RowPool.Selection) pool.select(new int[] {1, 2});

    assertThat(HostRows.row(first, 0)).containsExactly(3);
    assertThat(first.gram(sum)).isDeepEqualTo(new float[][] {{9, 3}, {3, 1}});
    first.gram(sum)[0][0] = -1;
    assertThat(second.gram(sum)).isDeepEqualTo(new float[][] {{4, 6}, {6, 9}});
    assertThat(summed).containsExactly(3);
  }

  @Test
  void onlySetsThatOverlapMuchAreWorthAPool() {
    assertThat(RowPool.pays(100, List.of(new int[80], new int[80]))).isTrue();
    assertThat(RowPool.pays(100, List.of(new int[50], new int[50]))).isFalse();
    assertThat(RowPool.pays(10_000, List.of(new int[8000], new int[8000]))).isFalse();
  }
}
