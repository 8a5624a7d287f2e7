package dev.ventral.internal.cpu;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineOptions;
import dev.ventral.engine.Engines;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.op.Normalize;
import java.util.Arrays;
import java.util.SplittableRandom;

/** Random arrays, seeded by their shapes. */
final class Inputs {
  private Inputs() {}

  static Array noise(double density, int... extents) {
    SplittableRandom random = new SplittableRandom(Arrays.hashCode(extents));
    Array array = Array.zeros(Shape.of(extents));
    for (int i = 0; i < array.data().length; i++) {
      array.data()[i] = random.nextDouble() < density ? (float) random.nextDouble(-1, 1) : 0;
    }
    return array;
  }

  static Array unitRows(int rows, int length) {
    try (Engine engine = Engines.open("reference", EngineOptions.defaults());
        Scope scope = engine.newScope()) {
      return scope.apply(new Normalize(), scope.upload(noise(1, rows, length))).read(0);
    }
  }
}
