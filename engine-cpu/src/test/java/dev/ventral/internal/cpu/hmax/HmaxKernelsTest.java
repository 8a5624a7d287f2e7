package dev.ventral.internal.cpu.hmax;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineOptions;
import dev.ventral.engine.Engines;
import dev.ventral.engine.Op;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.DenseSift;
import dev.ventral.engine.op.FilterBank;
import dev.ventral.engine.op.GatherAt;
import dev.ventral.engine.op.Nearest;
import dev.ventral.engine.op.Pool;
import dev.ventral.engine.op.Reduction;
import dev.ventral.engine.op.Window;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the conformance suite's small cases do not reach: inputs that are cut into many tasks. */
class HmaxKernelsTest {
  private final SplittableRandom random = new SplittableRandom(1);

  @Test
  void largeInputsMatchReferenceWithTheSameBitsOnAnyThreads() {
    Array image = uniform(150, 70, 1);
    check(new FilterBank(List.of(uniform(4, 5, 5), uniform(2, 9, 9)), 1e-3f), image);
    check(new DenseSift(8, 1), image.rows(0, 120 * 12).reshape(120, 12, 1));
    check(new Pool(new Window(5, 2, 1, 4), Reduction.SUM), uniform(60, 80, 50));
    check(
        new Nearest(uniform(33, 256), new Window(4, 1, 1, 2), Nearest.Metric.EUCLIDEAN),
        uniform(110, 35, 16));
    check(
        new Nearest(uniform(9, 16), Window.POINT, Nearest.Metric.INNER_PRODUCT), uniform(5000, 16));
  }

  @Test
  void aPrototypeCutFromTheMapIsAtDistanceZero() {
    Array map = uniform(20, 40, 4);
    Array corners = Array.ofRows(new float[][] {{0, 0}, {9, 21}, {19, 39}});
    for (Window window : List.of(new Window(16, 1, 7, 8), new Window(3, 1, 1, 1))) {
      Array cut = run("reference", 1, new GatherAt(window, Conditioning.NONE), map, corners).get(0);
      assertThat(
              run("cpu", 1, new Nearest(cut, window, Nearest.Metric.EUCLIDEAN), map).get(0).data())
          .containsExactly(0, 0, 0);
    }
  }

  @Test
  void aBandWhoseWindowsWrapOnlyIntoPaddingIsOneTile() {
    Window window = new Window(16, 1, 7, 8);
    assertThat(RowTile.covering(window, 24)).containsExactly(new RowTile(-7, 24));
    assertThat(RowTile.covering(window, 25))
        .containsExactly(new RowTile(-7, 24), new RowTile(17, 1));
  }

  private static void check(Op op, Array input) {
    List<Array> alone = run("cpu", 1, op, input);
    assertThat(run("cpu", 3, op, input)).as("%s on three threads", op).isEqualTo(alone);
    List<Array> expected = run("reference", 1, op, input);
    for (int output = 0; output < expected.size(); output++) {
      float[] wanted = expected.get(output).data();
      float[] got = alone.get(output).data();
      assertThat(
              IntStream.range(0, wanted.length)
                  .mapToDouble(i -> Math.abs(got[i] - wanted[i]))
                  .max()
                  .orElseThrow())
          .as("error of %s", op)
          .isBetween(0.0, 1e-4);
    }
  }

  private static List<Array> run(String name, int threads, Op op, Array... inputs) {
    try (Engine engine = Engines.open(name, EngineOptions.defaults().withThreads(threads));
        Scope scope = engine.newScope()) {
      Tensor[] tensors = Stream.of(inputs).map(scope::upload).toArray(Tensor[]::new);
      return scope.run(engine.prepare(op), tensors).stream().map(tensor -> tensor.read(0)).toList();
    }
  }

  private Array uniform(int... extents) {
    Array array = Array.zeros(Shape.of(extents));
    for (int i = 0; i < array.data().length; i++) {
      array.data()[i] = random.nextFloat();
    }
    return array;
  }
}
