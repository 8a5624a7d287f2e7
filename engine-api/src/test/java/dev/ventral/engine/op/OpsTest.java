package dev.ventral.engine.op;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.ventral.engine.Array;
import dev.ventral.engine.Op;
import dev.ventral.engine.Shape;
import java.util.List;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class OpsTest {
  private static final Shape GRAY = Shape.of(200, 300, 1);
  private static final Shape RGB = Shape.of(200, 300, 3);
  private static final Array ATOMS = Array.zeros(Shape.of(75, 25));

  @Test
  void shapesAreThoseOfThePublishedLayers() {
    Omp first = new Omp(ATOMS, Window.of(5, 1), Conditioning.NONE, 5, 0, 0);
    assertThat(shapes(first, GRAY)).containsExactly(Shape.of(196, 296, 75), Shape.of(196, 296, 1));
    assertThat(shapes(new PoolCells(4), Shape.of(196, 296, 75)))
        .containsExactly(Shape.of(49, 74, 150));
    assertThat(Window.of(16, 2).over(RGB)).isEqualTo(Shape.of(93, 143, 768));
    assertThat(Window.of(36, 4).over(RGB)).isEqualTo(Shape.of(42, 67, 3888));
    assertThat(shapes(new PoolPyramid(List.of(1, 2, 4)), Shape.of(46, 71, 1000)))
        .containsExactly(Shape.of(21, 2000));
    assertThat(shapes(new Pool(new Window(8, 4, 0, 7), Reduction.MAX), Shape.of(93, 140, 4)))
        .containsExactly(Shape.of(24, 35, 4));
  }

  @Test
  void aMapThatIsTooSmallHasNoWindows() {
    assertThat(Window.of(5, 2).count(4)).isZero();
    assertThat(new Window(5, 1, 4, 4).count(0)).isZero();
    assertThat(new Window(16, 1, 7, 8).count(3)).isEqualTo(3);
  }

  @Test
  void pyramidCellsFollowTheCeilingRule() {
    assertThat(IntStream.range(0, 7).map(row -> PoolPyramid.cellOf(row, 7, 4)))
        .containsExactly(0, 1, 1, 2, 2, 3, 3);
    assertThat(PoolPyramid.cellOf(0, 1, 4)).isEqualTo(3);
  }

  @Test
  void badSettingsAreRefusedWithTheirValues() {
    refused(
        () -> Omp.ofRows(ATOMS, 26),
        "sparsity 26 does not fit 75 atoms of length 25; choose 1 to 25");
    refused(() -> Omp.ofRows(ATOMS, 0), "sparsity 0");
    refused(() -> Omp.ofRows(ATOMS.reshape(75, 5, 5), 1), "[75, 5, 5]");
    refused(
        () -> new Omp(ATOMS, Window.POINT, Conditioning.NONE, 1, Float.NaN, 0), "tolerance NaN");
    refused(() -> new Omp(ATOMS, Window.POINT, Conditioning.NONE, 1, 0, -1), "floor");
    refused(() -> Omp.ofRows(ATOMS, 1).withMaxError(Float.NaN), "maxError");
    refused(() -> new Window(3, 1, 3, 0), "padding 3, 0");
    refused(() -> Window.of(3, 0), "stride 0");
    refused(() -> new Conditioning(true, Conditioning.Divisor.CONSTANT, 0), "positive");
    refused(() -> new FilterBank(List.of(Array.zeros(Shape.of(4, 6, 6))), 0), "odd side");
    refused(() -> new FilterBank(List.of(), 0), "needs a scale");
    refused(() -> new DenseSift(3, 1), "4 to 128");
    refused(() -> new PoolCells(0), "at least 1");
    refused(() -> new PoolCells(3, 3), "choose 0 to 2");
    refused(() -> new PoolPyramid(List.of(1), Float.NaN), "floor");
    refused(() -> new PoolPyramid(List.of(1, 0)), "[1, 0]");
  }

  @Test
  void unsuitableInputsAreRefusedWithTheirShapes() {
    refused(() -> shapes(Omp.ofRows(ATOMS, 5), Shape.of(25, 10)), "length 25");
    refused(() -> shapes(Binary.ADD, Shape.of(2, 3), Shape.of(3, 3)), "[2, 3] and [3, 3]");
    refused(() -> shapes(Binary.ADD, Shape.of(3), Shape.of(1, 3)), "[3] and [1, 3]");
    refused(() -> shapes(Unary.ABS, GRAY, GRAY), "takes 1 input(s), not 2");
    refused(() -> shapes(MatMul.PLAIN, Shape.of(2, 3), Shape.of(2, 3)), "cannot multiply");
    refused(() -> shapes(new Concat(), GRAY, Shape.of(300, 200, 1)), "last extents");
    refused(() -> shapes(new DenseSift(16, 2), RGB), "one gray channel");
    refused(() -> shapes(new Pool(Window.POINT, Reduction.MAX), GRAY, RGB), "one shape");
    refused(() -> shapes(new PoolCells(2), Shape.of(4, 4)), "takes a map");
    refused(
        () -> shapes(new GatherAt(Window.POINT, Conditioning.NONE), GRAY, Shape.of(4, 3)), "pairs");
    refused(() -> shapes(new CodeStatistics(), Shape.of(4, 3), Shape.of(5, 3)), "differ in rows");
  }

  @Test
  void siftSmoothsOnlyLargeCells() {
    assertThat(new DenseSift(12, 2).smoothing()).containsExactly(1);
    float[] taps = new DenseSift(16, 2).smoothing();
    assertThat(taps).hasSize(5);
    assertThat(taps[0] + taps[1] + taps[2] + taps[3] + taps[4]).isCloseTo(1, within(1e-6f));
    assertThat((double) taps[1] / taps[2]).isCloseTo(Math.exp(-18.0 / 7), within(1e-6));
  }

  private static List<Shape> shapes(Op op, Shape... inputs) {
    return op.outputShapes(List.of(inputs));
  }

  private static void refused(ThrowingCallable use, String words) {
    assertThatIllegalArgumentException().isThrownBy(use).withMessageContaining(words);
  }
}
