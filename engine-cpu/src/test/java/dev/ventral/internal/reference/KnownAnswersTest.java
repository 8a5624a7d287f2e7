package dev.ventral.internal.reference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.Op;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Binary;
import dev.ventral.engine.op.CodeStatistics;
import dev.ventral.engine.op.Concat;
import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.Correlate;
import dev.ventral.engine.op.DenseSift;
import dev.ventral.engine.op.FilterBank;
import dev.ventral.engine.op.Flatten;
import dev.ventral.engine.op.Gather;
import dev.ventral.engine.op.GatherAt;
import dev.ventral.engine.op.MatMul;
import dev.ventral.engine.op.Nearest;
import dev.ventral.engine.op.Normalize;
import dev.ventral.engine.op.Omp;
import dev.ventral.engine.op.Pool;
import dev.ventral.engine.op.PoolCells;
import dev.ventral.engine.op.PoolPyramid;
import dev.ventral.engine.op.Reduce;
import dev.ventral.engine.op.Reduction;
import dev.ventral.engine.op.Unary;
import dev.ventral.engine.op.Window;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds {@code reference} itself to answers worked out on paper. */
class KnownAnswersTest {
  private static final Array ONE_TO_NINE = of(1, 2, 3, 4, 5, 6, 7, 8, 9).reshape(3, 3, 1);
  private static final float ROOT_HALF = (float) Math.sqrt(0.5);

  @Test
  void elementwiseFunctionsBroadcast() {
    expect(
        run(Binary.SUBTRACT, of(10, 20).reshape(2, 1), of(1, 2, 3).reshape(1, 3)),
        9,
        8,
        7,
        19,
        18,
        17);
    expect(run(Binary.AT_LEAST.with(2), of(1, 2, 3, Float.NaN)), 0, 1, 1, 0);
    expect(run(Binary.DIVIDE.with(4), of(2)), 0.5);
    expect(run(Unary.SIGN, of(-3, 0, 2)), -1, 0, 1);
    expect(run(Unary.EXP, of(0, 1)), 1, Math.E);
  }

  @Test
  void matrices() {
    Array a = of(1, 2, 3, 4).reshape(2, 2);
    Array b = of(5, 6, 7, 8).reshape(2, 2);
    expect(run(MatMul.PLAIN, a, b), 19, 22, 43, 50);
    expect(run(MatMul.ROWS_BY_ROWS, a, b), 17, 23, 39, 53);
    expect(run(MatMul.COLUMNS_BY_COLUMNS, a, b), 26, 30, 38, 44);
    expect(run(new Reduce(Reduction.SUM, Reduce.Axis.ROWS), a), 4, 6);
    expect(run(new Reduce(Reduction.MIN, Reduce.Axis.COLUMNS), a), 1, 3);
    expect(run(new Normalize(), of(3, -4, 0, 0).reshape(2, 2)), 0.6, -0.8, 0, 0);
    expect(run(new Concat(), a, b), 1, 2, 5, 6, 3, 4, 7, 8);
    expect(run(new Flatten(), a, b), 1, 2, 3, 4, 5, 6, 7, 8);
  }

  @Test
  void codeStatistics() {
    List<Array> sums =
        runAll(new CodeStatistics(), of(1, 10).reshape(2, 1), of(2, 0, 3, -1).reshape(2, 2));
    expect(sums.get(0), 13, -3, -3, 1);
    expect(sums.get(1), 32, -10);
    expect(sums.get(2), 2, 1);
  }

  @Test
  void windowsAreReadRowByRowAndPaddedWithZeros() {
    expect(
        run(new Gather(new Window(2, 2, 1, 0), Conditioning.NONE), ONE_TO_NINE),
        0,
        0,
        0,
        1,
        0,
        0,
        2,
        3,
        0,
        4,
        0,
        7,
        5,
        6,
        8,
        9);
    expect(
        run(
            new Gather(Window.of(2, 1), Conditioning.NONE),
            of(1, 2, 3, 4, 5, 6, 7, 8).reshape(2, 2, 2)),
        1,
        2,
        3,
        4,
        5,
        6,
        7,
        8);
    expect(
        run(
            new Correlate(of(1, 0, 0, 10).reshape(1, 4), Window.of(2, 1), Conditioning.NONE),
            ONE_TO_NINE),
        51,
        62,
        84,
        95);
  }

  @Test
  void conditioningCentresAndThenDivides() {
    // The window at row 1 and column 0 is 4, 5, 7, 8: centred, its squares sum to 10.
    Array at = of(1, 0).reshape(1, 2);
    Map.of(
            new Conditioning(true, Conditioning.Divisor.CONSTANT, 2), 2.0,
            new Conditioning(true, Conditioning.Divisor.FLOORED_NORM, 0.1f), Math.sqrt(10),
            new Conditioning(true, Conditioning.Divisor.FLOORED_NORM, 5), 5.0,
            new Conditioning(true, Conditioning.Divisor.SOFT_NORM, 6), 4.0)
        .forEach(
            (conditioning, by) ->
                expect(
                    run(new GatherAt(Window.of(2, 1), conditioning), ONE_TO_NINE, at),
                    -2 / by,
                    -1 / by,
                    1 / by,
                    2 / by));
  }

  @Test
  void ompRefitsWhatItChoseEarlier() {
    // (3, 2, 0.4) takes the diagonal first, at 3.54; with the first axis, it needs only 2√2 of it.
    Array atoms = of(1, 0, 0, ROOT_HALF, ROOT_HALF, 0, 0, 0, 1).reshape(3, 3);
    Array signal = of(3, 2, 0.4f).reshape(1, 3);
    expect(run(Omp.ofRows(atoms, 1), signal), 0, 5 * ROOT_HALF, 0);
    List<Array> two = runAll(Omp.ofRows(atoms, 2), signal);
    expect(two.get(0), 1, 4 * ROOT_HALF, 0);
    expect(two.get(1), 0.16);
  }

  @Test
  void ompTiesGoToTheLowestIndexAndItStopsAsDocumented() {
    Array axes = of(1, 0, 0, 0, 1, 0, 0, 0, 1).reshape(3, 3);
    expect(run(Omp.ofRows(axes, 1), of(1, -2, 2).reshape(1, 3)), 0, -2, 0);
    Array signal = of(12, 4, 3).reshape(1, 3);
    expect(run(new Omp(axes, Window.POINT, Conditioning.NONE, 3, 0.25f, 0), signal), 12, 4, 0);
    expect(run(Omp.ofRows(axes, 3).withMaxError(5), signal), 12, 0, 0);
    expect(run(Omp.ofRows(axes, 3).withMaxError(13), signal), 0, 0, 0);
    expect(run(new Omp(axes, Window.POINT, Conditioning.NONE, 3, 0, 16), signal), 12, 0, 0);
    expect(
        run(Omp.ofRows(axes, 2), of(0, 0, 0, 1, Float.POSITIVE_INFINITY, 0).reshape(2, 3)),
        0,
        0,
        0,
        0,
        0,
        0);
    Array nearlyParallel = of(1, 0, 0.9999995f, 1e-3f).reshape(2, 2);
    expect(run(Omp.ofRows(nearlyParallel, 2), of(1, 1).reshape(1, 2)), 0, 1.0009995);
  }

  @Test
  void pooling() {
    Window clipped = new Window(2, 2, 0, 1);
    expect(run(new Pool(clipped, Reduction.SUM), ONE_TO_NINE), 12, 9, 15, 9);
    expect(run(new Pool(clipped, Reduction.MIN), ONE_TO_NINE), 1, 3, 7, 9);
    Array codes = of(1, -2, 9, 3, -1, -9, 0, -7, 4).reshape(3, 3, 1);
    expect(run(new Pool(clipped, Reduction.MAX), ONE_TO_NINE, codes), 5, 9, 8, 9);
    expect(run(new PoolCells(2), codes), 3, 2);
    // Padding leaves the first row and column in cells of their own.
    expect(run(new PoolCells(2, 1), codes), 1, 0, 9, 2, 3, 0, 4, 9);
    // Of three rows or columns, the first lies in the first half and the others in the second.
    expect(run(new PoolPyramid(List.of(1, 2)), codes), 9, 9, 1, 0, 9, 2, 3, 0, 4, 9);
    // The first code has a norm of 5, and the second one below the floor.
    expect(run(new PoolPyramid(List.of(1), 2), of(3, -4, 0, 1).reshape(1, 2, 2)), 0.6, 0.5, 0, 0.8);
  }

  @Test
  void filterBanksAnswerInsideAnUnevenBorder() {
    Array image = Array.zeros(Shape.of(4, 4, 1));
    image.data()[2 * 4 + 2] = 3;
    image.data()[2 * 4 + 3] = 4;
    Array right = of(0, 0, 0, 0, 0, -1, 0, 0, 0).reshape(1, 3, 3);
    double[] expected = new double[16];
    expect(run(new FilterBank(List.of(right), 5), image), expected);
    expected[2 * 4 + 2] = 0.8;
    expect(run(new FilterBank(List.of(right), 4.9f), image), expected);
  }

  @Test
  void nearestSearchesEveryInput() {
    Array prototypes = of(5, 6, 8, 9, 0, 0, 3, 4).reshape(2, 4);
    Op euclidean = new Nearest(prototypes, Window.of(2, 1), Nearest.Metric.EUCLIDEAN);
    expect(run(euclidean, ONE_TO_NINE), 0, Math.sqrt(7));
    expect(run(euclidean, ONE_TO_NINE, of(0, 1, 3, 4).reshape(2, 2, 1)), 0, 1);
    expect(run(euclidean, of(1).reshape(1, 1, 1)), Math.sqrt(206), 5);
    Op inner =
        new Nearest(of(0.6f, 0.8f).reshape(1, 2), Window.POINT, Nearest.Metric.INNER_PRODUCT);
    expect(run(inner, of(1, 0, 0, 1).reshape(2, 2)), 0.2);
  }

  @Test
  void siftOfARampFillsOneBinOfEveryCell() {
    // With one pixel a cell, the weights along an axis are exp(−9/32) outside and exp(−1/32)
    // inside.
    double[] along = {
      Math.exp(-9 / 32.0), Math.exp(-1 / 32.0), Math.exp(-1 / 32.0), Math.exp(-9 / 32.0)
    };
    double corner = along[0] * along[0] / Arrays.stream(along).map(w -> w * w).sum();
    assertThat(corner).as("only the corners escape clipping").isLessThan(0.2);
    double norm = Math.sqrt(4 * corner * corner + 12 * 0.04);
    int[][] slopesAndBins = {{1, 0, 0}, {0, 1, 2}, {-1, 1, 3}, {0, -1, 6}};
    for (int[] ramp : slopesAndBins) {
      Array image = Array.zeros(Shape.of(4, 4, 1));
      double[] expected = new double[DenseSift.LENGTH];
      for (int i = 0; i < 16; i++) {
        image.data()[i] = (ramp[0] * (i % 4) + ramp[1] * (i >> 2)) / 8f;
        expected[8 * i + ramp[2]] = (List.of(0, 3, 12, 15).contains(i) ? corner : 0.2) / norm;
      }
      expect(run(new DenseSift(4, 1), image), expected);
    }
  }

  private static Array of(float... values) {
    return Array.of(Shape.of(values.length), values);
  }

  private static Array run(Op op, Array... inputs) {
    return runAll(op, inputs).get(0);
  }

  private static List<Array> runAll(Op op, Array... inputs) {
    try (Engine engine = new ReferenceEngine();
        Scope scope = engine.newScope()) {
      Tensor[] tensors = Stream.of(inputs).map(scope::upload).toArray(Tensor[]::new);
      return scope.run(engine.prepare(op), tensors).stream().map(tensor -> tensor.read(0)).toList();
    }
  }

  private static void expect(Array actual, double... expected) {
    assertThat(Vectors.row(actual.reshape(actual.data().length), 0))
        .containsExactly(expected, within(2e-6));
  }
}
