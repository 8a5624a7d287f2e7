package dev.ventral.engine.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.CodeStatistics;
import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.FilterBank;
import dev.ventral.engine.op.Flatten;
import dev.ventral.engine.op.Nearest;
import dev.ventral.engine.op.Normalize;
import dev.ventral.engine.op.Omp;
import dev.ventral.engine.op.Pool;
import dev.ventral.engine.op.PoolCells;
import dev.ventral.engine.op.PoolPyramid;
import dev.ventral.engine.op.Reduction;
import dev.ventral.engine.op.Window;
import java.util.List;
import java.util.stream.IntStream;

/** Whole methods inside one scope, where each operation meets the engine's own storage. */
final class Pipelines {
  static final List<Check> CHECKS = List.of(hmp(), hmax(), dictionaryStep());

  private Pipelines() {}

  private static Check hmp() {
    Inputs inputs = new Inputs(8);
    return chain(
        "three layers of HMP",
        List.of(
            inputs.partlyFlat(44, 52, 1, 12, 1),
            inputs.picture(37, 36, 1),
            inputs.picture(9, 9, 1)),
        layer(inputs.unitRows(32, 25), 5, Geometry.centredPatch(25)),
        new PoolCells(4),
        layer(inputs.unitRows(48, 2 * 2 * 64), 2, Geometry.CONTRAST),
        new PoolCells(2),
        layer(inputs.unitRows(33, 3 * 3 * 96), 3, Geometry.CONTRAST),
        new PoolPyramid(List.of(1, 2, 4)),
        new Flatten(),
        new Normalize());
  }

  private static Omp layer(Array atoms, int side, Conditioning conditioning) {
    return new Omp(atoms, Window.of(side, 1), conditioning, 4, 0, Geometry.FLOOR);
  }

  private static Check hmax() {
    Inputs inputs = new Inputs(9);
    return chain(
        "one band of HMAX",
        List.of(inputs.picture(40, 31, 1), inputs.picture(18, 47, 1)),
        new FilterBank(List.of(HmaxCases.gabors(7), HmaxCases.gabors(9)), 1e-3f),
        new Pool(new Window(8, 4, 0, 7), Reduction.MAX),
        new Nearest(inputs.unitRows(20, 64), new Window(4, 1, 1, 2), Nearest.Metric.EUCLIDEAN));
  }

  private static Check dictionaryStep() {
    Inputs inputs = new Inputs(10);
    Omp omp = Omp.ofRows(inputs.unitRows(33, 20), 3);
    Array signals = inputs.gaussian(130, 20);
    Op statistics = new CodeStatistics();
    return new Check(
        "statistics of the engine's own codes",
        List.of(omp, statistics),
        engine -> {
          try (Scope scope = engine.newScope();
              Plan plan = engine.prepare(statistics)) {
            Tensor uploaded = scope.upload(signals);
            Tensor codes = scope.apply(omp, uploaded);
            List<Array> actual =
                scope.run(plan, uploaded, codes).stream().map(sum -> sum.read(0)).toList();
            List<Array> expected = Runs.item(Runs.reference(), statistics, signals, codes.read(0));
            Agreement.SUMMED.check(List.of(), expected, actual);
          }
        });
  }

  /** Rounding can flip a near-tie, so features are compared by distance: 0.04 is cosine 0.9992. */
  private static Check chain(String name, List<Array> images, Op... ops) {
    return new Check(
        name,
        List.of(ops),
        engine -> {
          List<double[]> expected = features(Runs.reference(), images, ops);
          List<double[]> actual = features(engine, images, ops);
          assertThat(Fit.norm(expected.get(0))).isPositive();
          for (int item = 0; item < images.size(); item++) {
            assertThat(Fit.distance(actual.get(item), expected.get(item)))
                .as("distance of image %d from its features on reference", item)
                .isBetween(0.0, 0.04 * Fit.norm(expected.get(item)));
          }
        });
  }

  /** Closes each plan and input as soon as the run has started, as the library does. */
  private static List<double[]> features(Engine engine, List<Array> images, Op... ops) {
    try (Scope scope = engine.newScope()) {
      List<Tensor> tensors = List.of(scope.upload(images));
      for (Op op : ops) {
        try (Plan plan = engine.prepare(op)) {
          List<Tensor> outputs = scope.run(plan, tensors.toArray(Tensor[]::new));
          tensors.forEach(Tensor::close);
          tensors = op instanceof Omp ? outputs.subList(0, 1) : outputs;
        }
      }
      Tensor last = tensors.get(0);
      return IntStream.range(0, last.items())
          .mapToObj(item -> Fit.widened(last.read(item).data()))
          .toList();
    }
  }
}
