package dev.ventral.internal.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineOptions;
import dev.ventral.engine.Engines;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Normalize;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Seeded inputs, and one-line runs. */
final class Samples {
  private Samples() {}

  static Array gaussian(long seed, int... extents) {
    return scattered(seed, 1, extents);
  }

  /** Gaussian values in about this share of the places. */
  static Array scattered(long seed, double share, int... extents) {
    SplittableRandom random = new SplittableRandom(seed);
    Array array = Array.zeros(Shape.of(extents));
    for (int i = 0; i < array.data().length; i++) {
      array.data()[i] = random.nextDouble() < share ? (float) random.nextGaussian() : 0;
    }
    return array;
  }

  static Array unitRows(long seed, int rows, int length) {
    return expected(new Normalize(), gaussian(seed, rows, length)).get(0);
  }

  /** Runs an operation on one item, and returns every output. */
  static List<Array> run(Engine engine, Op op, HostArray... inputs) {
    try (Plan plan = engine.prepare(op);
        Scope scope = engine.newScope()) {
      Tensor[] tensors = Stream.of(inputs).map(scope::upload).toArray(Tensor[]::new);
      return scope.run(plan, tensors).stream().map(output -> output.read(0)).toList();
    }
  }

  static List<Array> expected(Op op, HostArray... inputs) {
    try (Engine reference = Engines.open("reference", EngineOptions.defaults())) {
      return run(reference, op, inputs);
    }
  }

  /** Returns the distance between two arrays over the norm of the second; NaN if either has one. */
  static double relativeError(Array actual, Array expected) {
    assertThat(actual.shape()).isEqualTo(expected.shape());
    double difference = 0;
    double norm = 0;
    for (int i = 0; i < expected.data().length; i++) {
      difference += Math.pow(actual.data()[i] - expected.data()[i], 2);
      norm += Math.pow(expected.data()[i], 2);
    }
    return Math.sqrt(difference / norm);
  }
}
