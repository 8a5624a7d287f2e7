package dev.ventral.internal.sparse;

import dev.ventral.engine.Array;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.CodeStatistics;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.random.RandomGenerator;

/** Makes the atoms that learning starts from, and measures rows on the host. */
public final class Atoms {
  private Atoms() {}

  /** Returns the length of each row. */
  public static double[] norms(Array rows) {
    int length = rows.shape().columns();
    float[] data = rows.data();
    double[] norms = new double[rows.shape().rows()];
    for (int row = 0; row < norms.length; row++) {
      double squares = 0;
      for (int at = row * length; at < (row + 1) * length; at++) {
        squares += (double) data[at] * data[at];
      }
      norms[row] = Math.sqrt(squares);
    }
    return norms;
  }

  /** Returns the rows scaled to unit length. A zero row stays zero. */
  public static Array unit(Array rows) {
    int length = rows.shape().columns();
    double[] norms = norms(rows);
    float[] data = rows.data().clone();
    for (int row = 0; row < norms.length; row++) {
      double scale = norms[row] > 0 ? 1 / norms[row] : 0;
      for (int at = row * length; at < (row + 1) * length; at++) {
        data[at] = (float) (data[at] * scale);
      }
    }
    return Array.of(rows.shape(), data);
  }

  /**
   * Returns different samples whose energy is above a floor, normalised. If there are too few,
   * random directions make up the number.
   */
  public static Array drawn(SampleRows samples, int count, double floor, RandomGenerator random) {
    int length = samples.length();
    FloatBuffer atoms = FloatBuffer.wrap(Array.zeros(Shape.of(count, length)).data());
    int[] order = Draw.distinct(100 * count, samples.count(), random);
    Set<Array> seen = new HashSet<>();
    // Most samples will do, so each round asks for few more than are lacking, and then for many.
    for (int from = 0, spare = 8;
        from < order.length && atoms.hasRemaining();
        spare = Math.min(count, 4 * spare)) {
      int wanted = Math.min(count, atoms.remaining() / length + spare);
      int to = Math.min(order.length, from + wanted);
      Array rows;
      try (Tensor chosen = samples.rows(Arrays.copyOfRange(order, from, to))) {
        rows = chosen.read(0);
      }
      from = to;
      double[] norms = norms(rows);
      for (int row = 0; row < norms.length && atoms.hasRemaining(); row++) {
        Array sample = rows.rows(row, row + 1);
        if (norms[row] * norms[row] > floor && seen.add(sample)) {
          atoms.put(sample.data());
        }
      }
    }
    while (atoms.hasRemaining()) {
      atoms.put((float) random.nextGaussian());
    }
    return unit(Array.of(Shape.of(count, length), atoms.array()));
  }

  /** Returns the atoms after one update that knows no samples, and so only pushes them apart. */
  public static Array spread(Array atoms, Scope scope) {
    List<Shape> inputs = List.of(atoms.shape(), atoms.shape().withColumns(atoms.shape().rows()));
    try (AtomSet start = AtomSet.of(scope, scope.upload(atoms));
        CodingPass pass = CodingPass.ofErrors(scope)) {
      pass.addSums(
          new CodeStatistics()
              .outputShapes(inputs).stream()
                  .map(shape -> scope.upload(Array.zeros(shape)))
                  .toList());
      try (Tensor spread = new ParallelUpdate().improve(start, pass, 1)) {
        return spread.read(0);
      }
    }
  }

  /** Returns the sum of all values. */
  static double sum(Array values) {
    double sum = 0;
    for (float value : values.data()) {
      sum += value;
    }
    return sum;
  }
}
