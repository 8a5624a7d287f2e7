package dev.ventral.engine.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.Op;
import dev.ventral.engine.op.Omp;
import dev.ventral.engine.op.Pool;
import dev.ventral.engine.op.PoolCells;
import dev.ventral.engine.op.PoolPyramid;
import dev.ventral.engine.op.Reduction;
import dev.ventral.engine.op.Window;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Laws of OMP and pooling, on seeded random sizes. They need no other engine to compare with. */
final class Properties {
  private static final int SEEDS = 6;

  private Properties() {}

  static List<Check> checks() {
    List<Check> checks = new ArrayList<>();
    for (int seed = 0; seed < SEEDS; seed++) {
      SplittableRandom sizes = new SplittableRandom(seed);
      Inputs inputs = new Inputs(seed);
      int length = sizes.nextInt(8, 40);
      Omp omp = Omp.ofRows(inputs.unitRows(sizes.nextInt(8, 70), length), sizes.nextInt(2, 7));
      Array signals = inputs.gaussian(sizes.nextInt(1, 20), length);
      PoolCells cells = new PoolCells(sizes.nextInt(1, 5));
      PoolPyramid pyramid = new PoolPyramid(List.of(1, sizes.nextInt(2, 6)));
      Array codes =
          inputs.scattered(0.2, sizes.nextInt(8, 20), sizes.nextInt(8, 20), sizes.nextInt(1, 40));

      Map<String, Consumer<Engine>> ofOmp = new TreeMap<>();
      ofOmp.put(
          "the residual is orthogonal to the chosen atoms",
          engine -> orthogonal(engine, omp, signals));
      ofOmp.put(
          "the residual never grows with sparsity", engine -> neverGrows(engine, omp, signals));
      ofOmp.put("codes scale with the signal", engine -> scales(engine, omp, signals));
      Map<String, Consumer<Engine>> ofPooling = new TreeMap<>();
      ofPooling.put(
          "negating codes swaps the pooled halves", engine -> swapsHalves(engine, cells, codes));
      ofPooling.put(
          "a pyramid's top is the maximum of a finer grid",
          engine -> nests(engine, pyramid, codes));
      ofPooling.put(
          "cells are sliding maxima of each sign", engine -> slides(engine, cells, codes));

      String suffix = ", seed " + seed;
      List<Op> pools = List.of(cells, pyramid, new Pool(Window.POINT, Reduction.MAX));
      ofOmp.forEach((law, body) -> checks.add(new Check(law + suffix, List.of(omp), body)));
      ofPooling.forEach((law, body) -> checks.add(new Check(law + suffix, pools, body)));
    }
    return checks;
  }

  private static void orthogonal(Engine engine, Omp op, Array signals) {
    Array codes = Runs.item(engine, op, signals).get(0);
    for (int row = 0; row < signals.shape().rows(); row++) {
      double[] signal = Fit.widened(signals.row(row));
      double[] residual = Fit.residual(op.atoms(), signal, codes.row(row));
      assertThat(Fit.support(codes.row(row)))
          .hasSize(op.sparsity())
          .allSatisfy(
              atom ->
                  assertThat(Fit.dot(residual, Fit.widened(op.atoms().row(atom))))
                      .isCloseTo(0, within(1e-5 * Fit.norm(signal))));
    }
  }

  private static void neverGrows(Engine engine, Omp op, Array signals) {
    double[] before = new double[signals.shape().rows()];
    Arrays.setAll(before, row -> Fit.norm(Fit.widened(signals.row(row))));
    for (int sparsity = 1; sparsity <= op.sparsity(); sparsity++) {
      Array codes = Runs.item(engine, Omp.ofRows(op.atoms(), sparsity), signals).get(0);
      for (int row = 0; row < before.length; row++) {
        double now =
            Fit.norm(Fit.residual(op.atoms(), Fit.widened(signals.row(row)), codes.row(row)));
        assertThat(now).isBetween(0.0, before[row]);
        before[row] = now;
      }
    }
  }

  /** A power of two changes no rounding, and so no choice. */
  private static void scales(Engine engine, Omp op, Array signals) {
    Array codes = Runs.item(engine, op, signals).get(0);
    for (double factor : new double[] {-1, 0x1p-20, 0x1p12}) {
      Array scaled = Runs.item(engine, op, Inputs.scaled(signals, factor)).get(0);
      Agreement.SUMMED.check(List.of(), List.of(Inputs.scaled(codes, factor)), List.of(scaled));
    }
  }

  private static void swapsHalves(Engine engine, PoolCells op, Array codes) {
    Array pooled = Runs.item(engine, op, codes.sparse()).get(0);
    int width = pooled.shape().columns();
    Agreement.assertSameValues(
        Runs.item(engine, op, Inputs.scaled(codes, -1).sparse()).get(0),
        Inputs.filled(
            i -> pooled.get(i / width, (i + width / 2) % width), pooled.shape().extents()));
  }

  private static void nests(Engine engine, PoolPyramid op, Array codes) {
    Array pooled = Runs.item(engine, op, codes.sparse()).get(0);
    Agreement.assertSameValues(
        pooled.rows(0, 1),
        Inputs.filled(
            column ->
                IntStream.range(1, op.cells())
                    .mapToDouble(cell -> pooled.get(cell, column))
                    .max()
                    .orElseThrow(),
            1,
            pooled.shape().columns()));
  }

  private static void slides(Engine engine, PoolCells op, Array codes) {
    int atoms = codes.shape().columns();
    Array split =
        Inputs.filled(
            i -> Math.max(0, (i / atoms % 2 == 0 ? 1 : -1) * codes.get(i / (2 * atoms), i % atoms)),
            codes.shape().withColumns(2 * atoms).extents());
    Op sliding = new Pool(Window.of(op.side(), op.side()), Reduction.MAX);
    Agreement.assertSameValues(
        Runs.item(engine, op, codes.sparse()).get(0), Runs.item(engine, sliding, split).get(0));
  }
}
