package dev.ventral.engine.conformance;

import dev.ventral.engine.Array;
import dev.ventral.engine.op.Binary;
import dev.ventral.engine.op.Unary;
import java.util.ArrayList;
import java.util.List;

/** Cases of the functions of single elements. */
final class ElementwiseCases {
  private static final float[] SPECIAL = {
    0, 1, -1, 0.5f, 20, -20, Float.NaN, Float.POSITIVE_INFINITY, Float.NEGATIVE_INFINITY
  };

  private ElementwiseCases() {}

  static List<Case> all() {
    Inputs inputs = new Inputs(1);
    List<Case> cases = new ArrayList<>();
    Array special = Array.ofRows(SPECIAL);
    for (Unary function : Unary.values()) {
      Case edges = new Case(function.name(), function, Agreement.ROUNDED);
      Inputs.EDGES.forEach(size -> edges.item(inputs.gaussian(size)));
      edges.items(special, inputs.scattered(0.2, 5, 41, 5), inputs.gaussian(0, 3));
      cases.add(function == Unary.EXP ? edges.stressed() : edges.alsoSparse());
    }
    for (Binary function : Binary.values()) {
      Case pairs =
          new Case(function.name(), function, Agreement.ROUNDED)
              .item(inputs.tied(33, 31), inputs.tied(33, 31))
              .item(inputs.gaussian(257), inputs.gaussian(257))
              .item(special, special.reshape(SPECIAL.length, 1))
              .item(inputs.gaussian(5, 7, 17), inputs.gaussian(5, 7, 1))
              .item(inputs.gaussian(1, 1, 17), inputs.gaussian(5, 7, 17))
              .item(inputs.gaussian(5, 7, 3), inputs.gaussian(1, 1, 1))
              .item(inputs.gaussian(2, 1, 3, 1), inputs.gaussian(1, 4, 3, 5))
              .item(inputs.gaussian(0, 4), inputs.gaussian(1, 4));
      cases.add(function == Binary.SUBTRACT ? pairs.stressed() : pairs.alsoSparse());
      for (double y : new double[] {1, 0, Double.NaN}) {
        Case scalar =
            new Case(function + " " + y, function.with(y), Agreement.ROUNDED)
                .items(inputs.tied(17, 15), special, inputs.gaussian(257), inputs.gaussian(3, 0));
        cases.add(function == Binary.ADD && y == 1 ? scalar.stressed() : scalar.alsoSparse());
      }
    }
    return cases;
  }
}
