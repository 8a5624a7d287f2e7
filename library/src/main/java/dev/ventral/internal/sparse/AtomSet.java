package dev.ventral.internal.sparse;

import dev.ventral.engine.Array;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Binary;
import dev.ventral.engine.op.MatMul;
import dev.ventral.engine.op.Reduce;
import dev.ventral.engine.op.Reduction;
import dev.ventral.engine.op.Unary;

/**
 * Unit atoms on an engine, with the cosines between them.
 *
 * @param atoms {@code [m, length]}
 * @param gram {@code [m, m]}
 */
record AtomSet(Scope scope, Tensor atoms, Tensor gram) implements AutoCloseable {
  /** Takes over some atoms. */
  static AtomSet of(Scope scope, Tensor atoms) {
    return new AtomSet(scope, atoms, scope.apply(MatMul.ROWS_BY_ROWS, atoms, atoms));
  }

  int count() {
    return atoms.shapes().get(0).rows();
  }

  /** Returns {@code [m, 1]}: for each atom, a reduction of its |cosines| with those before it. */
  Tensor overEarlier(Reduction reduction) {
    float[] numbers = new float[count()];
    for (int atom = 0; atom < numbers.length; atom++) {
      numbers[atom] = atom;
    }
    try (Workspace work = new Workspace(scope)) {
      Tensor rows = work.upload(Array.of(Shape.of(count(), 1), numbers));
      Tensor columns = work.apply(Binary.ADD.with(1), work.upload(Array.ofRows(numbers)));
      Tensor cosines =
          work.apply(
              Binary.MULTIPLY,
              work.apply(Unary.ABS, gram),
              work.apply(Binary.AT_LEAST, rows, columns));
      return scope.apply(new Reduce(reduction, Reduce.Axis.COLUMNS), cosines);
    }
  }

  /** Returns the average mutual coherence: the mean |cosine| between different atoms. */
  double readCoherence() {
    try (Tensor sums = overEarlier(Reduction.SUM)) {
      return count() < 2 ? 0 : 2 * Atoms.sum(sums.read(0)) / ((double) count() * (count() - 1));
    }
  }

  @Override
  public void close() {
    atoms.close();
    gram.close();
  }
}
