package dev.ventral.sparse;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineOptions;
import dev.ventral.engine.Engines;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.op.MatMul;
import dev.ventral.internal.sparse.Atoms;
import dev.ventral.internal.sparse.Draw;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Signals made from a known dictionary. */
record Planted(Array atoms, Array codes, Array signals) {
  static Planted of(int atomCount, int length, int sparsity, int count, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Array raw = Array.zeros(Shape.of(atomCount, length));
    for (int i = 0; i < raw.data().length; i++) {
      raw.data()[i] = (float) random.nextGaussian();
    }
    Array atoms = Atoms.unit(raw);
    Array codes = Array.zeros(Shape.of(count, atomCount));
    for (int row = 0; row < count; row++) {
      for (int atom : Draw.distinct(sparsity, atomCount, random)) {
        codes.data()[row * atomCount + atom] = (float) random.nextGaussian();
      }
    }
    return new Planted(atoms, codes, product(codes, atoms));
  }

  static Array product(Array left, Array right) {
    try (Engine engine = Engines.open("reference", EngineOptions.defaults());
        Scope scope = engine.newScope()) {
      return scope.apply(MatMul.PLAIN, scope.upload(left), scope.upload(right)).read(0);
    }
  }

  static Array scaled(Array array, double factor) {
    float[] data = array.data().clone();
    for (int i = 0; i < data.length; i++) {
      data[i] = (float) (data[i] * factor);
    }
    return Array.of(array.shape(), data);
  }

  /** Returns the share of the planted atoms that some learned atom matches to a cosine of 0.99. */
  double recoveredBy(Array learned) {
    int count = atoms.shape().rows();
    return IntStream.range(0, count)
            .filter(
                atom ->
                    IntStream.range(0, count)
                        .anyMatch(
                            other ->
                                Math.abs(
                                        IntStream.range(0, atoms.shape().columns())
                                            .mapToDouble(
                                                i -> atoms.get(atom, i) * learned.get(other, i))
                                            .sum())
                                    > 0.99))
            .count()
        / (double) count;
  }
}
