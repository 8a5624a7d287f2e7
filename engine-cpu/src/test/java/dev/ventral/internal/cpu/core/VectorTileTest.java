package dev.ventral.internal.cpu.core;

import static dev.ventral.internal.cpu.core.Simd.PANEL;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.ventral.internal.cpu.ChildJvm;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** The unrolled tiles take over part-way through a job, so they must not change a bit. */
class VectorTileTest {
  private static final int DEEPEST = VectorTile.LAYOUT.sliceDepth();

  /** Checks both forms of tile, and then counts what the unrolled one allocates once compiled. */
  public static final class Probe {
    private Probe() {}

    public static void main(String[] arguments) {
      VectorTile unrolled = VectorTile.unrolled();
      checkBits(VectorTile.rolled(), 1, 3, 4, 6, DEEPEST - 1, DEEPEST);
      checkBits(unrolled, 4, 8, 20, DEEPEST);
      System.out.println("allocates " + settledBytes(unrolled) + " bytes");
    }
  }

  @Test
  void bothFormsSumInOrderAndBoxNothing() throws Exception {
    assertThat(probe(List.of(ChildJvm.VECTORS))).contains("allocates 0 bytes");
  }

  @Test
  void soDoThoseOfTheOtherWidth() throws Exception {
    assertThat(probe(ChildJvm.OTHER_WIDTH)).contains("allocates 0 bytes");
  }

  private static String probe(List<String> width) throws Exception {
    List<String> options = new ArrayList<>(width);
    options.addAll(List.of("-Xbatch", "-XX:PerMethodTrapLimit=25"));
    return ChildJvm.run(Probe.class, options);
  }

  private static void checkBits(VectorTile tile, int... depths) {
    for (int depth : depths) {
      for (int rows = 1; rows <= 9; rows++) {
        checkProduct(tile, rows, depth, false);
        checkProduct(tile, rows, depth, true);
      }
    }
  }

  private static void checkProduct(VectorTile tile, int rows, int depth, boolean add) {
    int room = Sizes.roundUp(rows, Arithmetic.TILE_ROWS);
    Rows left = noise(room, VectorTile.STRIDE);
    Rows panel = noise(depth, PANEL);
    Rows out = noise(room, PANEL);
    float[] expected = Arrays.copyOf(out.data(), out.start(rows));
    for (int row = 0; row < rows; row++) {
      for (int column = 0; column < PANEL; column++) {
        float sum = 0;
        for (int k = 0; k < depth; k++) {
          sum =
              Math.fma(
                  left.data()[left.start(row) + k], panel.data()[panel.start(k) + column], sum);
        }
        int at = out.start(row) + column;
        expected[at] = add ? expected[at] + sum : sum;
      }
    }
    tile.cover(left, rows, depth, panel, 0, out, add);
    assertThat(Arrays.copyOf(out.data(), expected.length))
        .as("%d rows of depth %d", rows, depth)
        .isEqualTo(expected);
  }

  private static long settledBytes(VectorTile tile) {
    ThreadMXBean thread = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    Rows left = noise(12, VectorTile.STRIDE);
    Rows panel = noise(16, PANEL);
    Rows out = noise(12, PANEL);
    long bytes = Long.MAX_VALUE;
    for (int call = 0; call < 10_000 && bytes > 0; call++) {
      long before = thread.getCurrentThreadAllocatedBytes();
      tile.cover(left, 12, 16, panel, 0, out, false);
      bytes = thread.getCurrentThreadAllocatedBytes() - before;
    }
    return bytes;
  }

  /** Returns rows that end with their array, so that a read past them fails. */
  private static Rows noise(int rows, int stride) {
    SplittableRandom random = new SplittableRandom(rows * 1000L + stride);
    float[] values = new float[Rows.ALIGNED + rows * stride];
    for (int i = 0; i < values.length; i++) {
      values[i] = (float) random.nextDouble(-1, 1);
    }
    return new Rows(values, Rows.ALIGNED, stride);
  }
}
