package dev.ventral.internal.cpu;

import static dev.ventral.internal.cpu.Inputs.noise;
import static dev.ventral.internal.cpu.Inputs.unitRows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineOptions;
import dev.ventral.engine.Engines;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Op;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.SparseArray;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Binary;
import dev.ventral.engine.op.CodeStatistics;
import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.Correlate;
import dev.ventral.engine.op.MatMul;
import dev.ventral.engine.op.Omp;
import dev.ventral.engine.op.Reduce;
import dev.ventral.engine.op.Reduction;
import dev.ventral.engine.op.Unary;
import dev.ventral.engine.op.Window;
import dev.ventral.internal.cpu.core.Arithmetics;
import dev.ventral.internal.cpu.window.Route;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Inputs that span many panels, blocks, tiles and tasks, as the conformance cases do not. */
class LargeInputTest {
  private static final Conditioning CENTRED =
      new Conditioning(true, Conditioning.Divisor.CONSTANT, 8);
  private static final Conditioning CONTRAST =
      new Conditioning(false, Conditioning.Divisor.FLOORED_NORM, 0.1f);

  static Stream<Arguments> correlations() {
    Correlate patches = new Correlate(unitRows(170, 8 * 8 * 3), Window.of(8, 2), CENTRED);
    Correlate large = new Correlate(unitRows(90, 13 * 13), new Window(13, 1, 6, 6), CENTRED);
    Correlate cells = new Correlate(unitRows(170, 4 * 4 * 90), Window.of(4, 1), CONTRAST);
    SparseArray map = withFlatTop(noise(0.3, 44, 41, 90), 0).sparse();
    return Stream.of(
        Arguments.of(Route.FOURIER, patches, withFlatTop(noise(1, 130, 150, 3), 0.5f)),
        Arguments.of(Route.FOURIER, large, withFlatTop(noise(1, 70, 90, 1), 0.5f)),
        Arguments.of(Route.WINOGRAD, cells, map),
        Arguments.of(Route.SPARSE, cells, map));
  }

  @ParameterizedTest(name = "{0} on {2}")
  @MethodSource("correlations")
  void routesAgreeWithTheDenseProduct(Route route, Correlate op, HostArray map) {
    Array expected = run(2, Route.DENSE, op, map).get(0);
    // Conditioned windows and filters have norms of about 1.
    assertThat(largestDifference(run(2, route, op, map).get(0), expected)).isLessThan(2e-5);
  }

  @ParameterizedTest(name = "{0} on {2}")
  @MethodSource("correlations")
  void codesHaveTheSameBitsOnAnyThreads(Route route, Correlate layer, HostArray map) {
    assertSameBits(
        route, new Omp(layer.filters(), layer.window(), layer.conditioning(), 6, 0, 1e-12f), map);
  }

  @Test
  void matricesHaveTheSameBitsOnAnyThreads() {
    Array signals = noise(1, 900, 300);
    Omp omp = Omp.ofRows(unitRows(250, 300), 5);
    assertSameBits(Route.DENSE, omp, signals);
    assertSameBits(Route.DENSE, new CodeStatistics(), signals, noise(0.02, 900, 250).sparse());
    assertSameBits(Route.DENSE, MatMul.ROWS_BY_ROWS, signals, signals);
    assertSameBits(Route.DENSE, new Reduce(Reduction.SUM, Reduce.Axis.ROWS), noise(1, 200, 1100));
    assertSameBits(Route.DENSE, Unary.EXP, signals);
  }

  @ParameterizedTest(name = "{0} rows of {1}, {2} filters")
  @CsvSource({"801, 301, 250", "400, 800, 170", "3, 1, 90", "1, 40, 7"})
  void strassenRoundsEachRowByItsOwnSize(int rows, int length, int filters) {
    Correlate op = Correlate.rowsWith(unitRows(filters, length));
    Array signals = noise(1, rows, length);
    for (int i = 0; i < signals.data().length; i++) {
      signals.data()[i] = Math.scalb(signals.data()[i], i / length % 7 * 20 - 60);
    }
    Array actual = run(2, Route.STRASSEN, op, signals).get(0);
    Array expected = run(2, Route.DENSE, op, signals).get(0);
    for (int row = 0; row < rows; row++) {
      assertThat(largestDifference(actual.rows(row, row + 1), expected.rows(row, row + 1)))
          .isLessThan(Math.scalb(1e-5, row % 7 * 20 - 60));
    }
    assertSameBits(Route.STRASSEN, Omp.ofRows(op.filters(), 1), signals);
  }

  @ParameterizedTest
  @ValueSource(floats = {Float.NaN, Float.POSITIVE_INFINITY, 3e38f})
  void strassenKeepsAWildValueToItsRow(float wild) {
    Correlate op = Correlate.rowsWith(unitRows(170, 60));
    Array signals = noise(1, 20, 60);
    signals.data()[0] = wild;
    Array actual = run(1, Route.STRASSEN, op, signals).get(0);
    Array expected = run(1, Route.DENSE, op, signals).get(0);
    assertThat(actual.rows(0, 1)).isEqualTo(expected.rows(0, 1));
    assertThat(largestDifference(actual.rows(1, 20), expected.rows(1, 20))).isLessThan(1e-5);
  }

  @Test
  void strassenIsKeptForLargeMatricesAndFiltersOfOneSize() {
    Correlate op = Correlate.rowsWith(unitRows(1000, 2000));
    assertThat(Route.suiting(op, noise(1, 800, 2000))).isEqualTo(Route.STRASSEN);
    assertThat(Route.suiting(op, noise(1, 100, 2000))).isEqualTo(Route.DENSE);
    Correlate uneven = Correlate.rowsWith(noise(1, 170, 60));
    Array signals = noise(1, 20, 60);
    assertThat(run(1, Route.STRASSEN, uneven, signals))
        .isEqualTo(run(1, Route.DENSE, uneven, signals));
  }

  /** The counts lie on either side of the most atoms that are searched in registers. */
  @ParameterizedTest
  @ValueSource(ints = {20, 72, 75, 80, 81, 300})
  void theFirstOfEqualAtomsWinsWhereverTheyLie(int count) {
    int distinct = count - 9;
    Array atoms = unitRows(count, 25);
    for (int copy = distinct; copy < count; copy++) {
      int original = (copy - distinct) * distinct / 9;
      System.arraycopy(atoms.data(), original * 25, atoms.data(), copy * 25, 25);
    }
    for (int sparsity : new int[] {2, 12}) {
      Array codes = run(1, Route.DENSE, Omp.ofRows(atoms, sparsity), atoms).get(0);
      for (int signal = 0; signal < count; signal++) {
        int first = signal < distinct ? signal : (signal - distinct) * distinct / 9;
        assertThat(codes.get(signal, first)).isCloseTo(1, within(1e-4f));
      }
    }
  }

  @Test
  void productsOfManyBlocksMatchTheReference() {
    Array tall = noise(1, 430, 270);
    Array wide = noise(1, 270, 430);
    assertMatchesReference(MatMul.ROWS_BY_ROWS, tall, tall);
    assertMatchesReference(MatMul.COLUMNS_BY_COLUMNS, wide, wide);
    assertMatchesReference(MatMul.PLAIN, tall, wide);
    assertMatchesReference(new MatMul(true, true), wide, tall);
  }

  @Test
  void broadcastsAcrossTasksMatchTheReference() {
    Array map = noise(1, 50, 41, 37);
    assertMatchesReference(Binary.SUBTRACT, noise(1, 50, 1, 37), map);
    assertMatchesReference(Binary.MULTIPLY, map, noise(1, 1, 41, 1));
    assertMatchesReference(Binary.MAX.with(0.25), map);
  }

  @Test
  void exponentialsAreWithinAFewUlpsOverTheWholeRange() {
    Array x = Array.zeros(Shape.of(1, 20_001));
    for (int i = 0; i < x.data().length; i++) {
      x.data()[i] = (i - 11_200) / 100f;
    }
    float[] results = run(1, Route.DENSE, Unary.EXP, x).get(0).data();
    for (int i = 0; i < results.length; i++) {
      float exact = (float) Math.exp(x.data()[i]);
      assertThat(results[i]).isCloseTo(exact, within(4 * Math.ulp(exact)));
    }
  }

  @Test
  void theLayersOfHmpTakeTheirFastRoutes() {
    assertThat(routeOf(16, 2, 1000, CENTRED, noise(1, 200, 300, 3))).isEqualTo(Route.FOURIER);
    assertThat(routeOf(36, 4, 1000, CENTRED, noise(1, 200, 300, 3))).isEqualTo(Route.FOURIER);
    assertThat(routeOf(5, 1, 75, CENTRED, noise(1, 200, 300, 1))).isEqualTo(Route.DENSE);
    assertThat(routeOf(4, 1, 1000, CONTRAST, noise(0.3, 49, 74, 150).sparse()))
        .isEqualTo(Route.WINOGRAD);
    assertThat(routeOf(3, 1, 1000, CONTRAST, noise(0.03, 15, 23, 2000).sparse()))
        .isEqualTo(Route.SPARSE);
  }

  private static Route routeOf(
      int side, int stride, int atoms, Conditioning conditioning, HostArray map) {
    Array filters = Array.zeros(Shape.of(atoms, side * side * map.shape().columns()));
    return Route.suiting(new Correlate(filters, Window.of(side, stride), conditioning), map);
  }

  private static void assertSameBits(Route route, Op op, HostArray... inputs) {
    List<Array> alone = run(1, route, op, inputs);
    assertThat(run(2, route, op, inputs)).isEqualTo(alone);
    assertThat(run(5, route, op, inputs)).isEqualTo(alone);
  }

  private static void assertMatchesReference(Op op, HostArray... inputs) {
    Array expected = run(Engines.open("reference", EngineOptions.defaults()), op, inputs).get(0);
    // Sums of 270 products of values below 1 reach about 100.
    assertThat(largestDifference(run(2, Route.DENSE, op, inputs).get(0), expected))
        .isLessThan(2e-4);
  }

  private static List<Array> run(int threads, Route route, Op op, HostArray... inputs) {
    return run(new CpuEngine(threads, Arithmetics.best(), (any, input) -> route), op, inputs);
  }

  private static List<Array> run(Engine engine, Op op, HostArray... inputs) {
    try (engine;
        Scope scope = engine.newScope()) {
      Tensor[] tensors = Stream.of(inputs).map(scope::upload).toArray(Tensor[]::new);
      return scope.run(engine.prepare(op), tensors).stream().map(output -> output.read(0)).toList();
    }
  }

  /** Returns NaN, which is less than nothing, if either array holds one. */
  private static double largestDifference(Array actual, Array expected) {
    return IntStream.range(0, expected.data().length)
        .mapToDouble(i -> Math.abs(actual.data()[i] - expected.data()[i]))
        .max()
        .orElseThrow();
  }

  /** Leaves whole tiles flat, and others flat in part. */
  private static Array withFlatTop(Array map, float level) {
    Arrays.fill(map.data(), 0, map.data().length / 3, level);
    return map;
  }
}
