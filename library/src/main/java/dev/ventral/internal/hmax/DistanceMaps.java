package dev.ventral.internal.hmax;

import dev.ventral.engine.Array;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Binary;
import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.Correlate;
import dev.ventral.engine.op.Nearest;
import dev.ventral.engine.op.Reduce;
import dev.ventral.engine.op.Reduction;
import dev.ventral.engine.op.Unary;
import dev.ventral.internal.sparse.Workspace;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/**
 * S2: the distances of which a {@link Nearest} gives the least.
 *
 * <p>A squared distance is ‖w‖² − 2⟨w, p⟩ + ‖p‖², which loses digits where w is close to p. {@link
 * Nearest} takes more care over the closest window, so its result replaces the least distance here.
 */
final class DistanceMaps {
  private final boolean euclidean;
  private final Plan nearest;
  private final Plan products;
  private final Plan windowSums;
  private final float[] prototypeEnergies;

  DistanceMaps(Nearest search, Function<Op, Plan> planner) {
    Array prototypes = search.prototypes();
    int length = prototypes.shape().columns();
    Array ones = Array.zeros(Shape.of(1, length));
    Arrays.fill(ones.data(), 1);
    euclidean = search.metric() == Nearest.Metric.EUCLIDEAN;
    nearest = planner.apply(search);
    products =
        planner.apply(new Correlate(prototypes, search.window(), Conditioning.NONE).exactly());
    windowSums = planner.apply(new Correlate(ones, search.window(), Conditioning.NONE).exactly());
    prototypeEnergies = new float[prototypes.shape().rows()];
    for (int prototype = 0; prototype < prototypeEnergies.length; prototype++) {
      double energy = 0;
      for (float value : prototypes.row(prototype)) {
        energy += (double) value * value;
      }
      prototypeEnergies[prototype] = (float) energy;
    }
  }

  /** Returns for each input the distance of every window to every prototype, those innermost. */
  List<Tensor> apply(Scope scope, List<Tensor> inputs) {
    try (Workspace work = new Workspace(scope)) {
      List<Tensor> rough =
          inputs.stream().map(input -> work.hold(distances(scope, input))).toList();
      Tensor roughLeast =
          rough.stream()
              .map(map -> work.apply(new Reduce(Reduction.MIN, Reduce.Axis.ROWS), map))
              .reduce((some, more) -> work.apply(Binary.MIN, some, more))
              .orElseThrow();
      List<Array> found = scope.read(work.apply(nearest, inputs.toArray(Tensor[]::new)));
      Shape perPrototype = perPrototype(roughLeast);
      Tensor least =
          work.upload(found.stream().map(row -> Array.of(perPrototype, row.data())).toList());
      return rough.stream().map(map -> withLeast(scope, map, roughLeast, least)).toList();
    }
  }

  private Tensor distances(Scope scope, Tensor input) {
    try (Workspace work = new Workspace(scope)) {
      Tensor inner = work.apply(products, input);
      if (!euclidean) {
        return scope.apply(Binary.ADD.with(1), work.apply(Binary.MULTIPLY.with(-1), inner));
      }
      Tensor ofWindows = work.apply(windowSums, work.apply(Binary.MULTIPLY, input, input));
      Array energies = Array.of(perPrototype(inner), prototypeEnergies);
      Tensor ofPrototypes = work.upload(Collections.nCopies(input.items(), energies));
      Tensor squared =
          work.apply(
              Binary.ADD,
              work.apply(Binary.ADD, ofWindows, ofPrototypes),
              work.apply(Binary.MULTIPLY.with(-2), inner));
      return scope.apply(Unary.SQRT, work.apply(Binary.MAX.with(0), squared));
    }
  }

  /** Puts {@code least} wherever a map has {@code roughLeast}, and lets nothing lie below it. */
  private static Tensor withLeast(Scope scope, Tensor map, Tensor roughLeast, Tensor least) {
    try (Workspace work = new Workspace(scope)) {
      Tensor isLeast = work.apply(Binary.AT_LEAST, roughLeast, map);
      Tensor plunge = work.apply(Binary.MULTIPLY.with(Float.MAX_VALUE), isLeast);
      return scope.apply(Binary.MAX, work.apply(Binary.SUBTRACT, map, plunge), least);
    }
  }

  /** Returns the shape of one value a prototype, with the rank of some distances. */
  private static Shape perPrototype(Tensor distances) {
    Shape shape = distances.shapes().get(0);
    return shape.rank() == 2 ? Shape.of(1, shape.columns()) : Shape.of(1, 1, shape.columns());
  }
}
