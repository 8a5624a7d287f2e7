package dev.ventral.internal.cpu.core;

import static dev.ventral.internal.cpu.core.Simd.PANEL;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class TileChoiceTest {
  private static final int DEPTH = 64;

  @Test
  @Timeout(120)
  void aLongJobMovesToTheUnrolledTileWhereItsDepthIsWholeTurns() throws InterruptedException {
    TileChoice choice = new TileChoice();
    int rows = (int) (TileChoice.LONG_JOB / DEPTH / PANEL) + 1;
    assertThat(choice.take(rows, DEPTH)).hasSameClassAs(VectorTile.rolled());

    while (choice.take(1, DEPTH).getClass() != VectorTile.unrolled().getClass()) {
      Thread.sleep(20);
    }
    for (int depth = DEPTH + 1; depth < DEPTH + VectorTile.STEPS; depth++) {
      assertThat(choice.take(1, depth)).hasSameClassAs(VectorTile.rolled());
    }
  }
}
