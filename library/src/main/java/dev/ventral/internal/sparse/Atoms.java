package dev.ventral.internal.sparse;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.op.CodeStatistics;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.random.RandomGenerator;

/** Makes and measures atoms on the host. */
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
      for (int at = row * length; norms[row] > 0 && at < (row + 1) * length; at++) {
        data[at] = (float) (data[at] / norms[row]);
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
    for (int from = 0; from < order.length && atoms.hasRemaining(); from += count) {
      Array rows =
          samples.rows(Arrays.copyOfRange(order, from, Math.min(from + count, order.length)));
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
  public static Array spread(Array atoms, Engine engine) {
    List<Shape> inputs = List.of(atoms.shape(), atoms.shape().withColumns(atoms.shape().rows()));
    try (Scope scope = engine.newScope();
        ParallelUpdate update = new ParallelUpdate(scope)) {
      update.add(
          new CodeStatistics()
              .outputShapes(inputs).stream()
                  .map(shape -> scope.upload(Array.zeros(shape)))
                  .toList());
      return update.improve(atoms, 1).read(0);
    }
  }

  /** Returns the average mutual coherence: the mean magnitude off a Gram matrix's diagonal. */
  public static double coherence(Array gram) {
    int count = gram.shape().rows();
    double sum = 0;
    for (int row = 1; row < count; row++) {
      for (int at = row * count; at < row * count + row; at++) {
        sum += Math.abs(gram.data()[at]);
      }
    }
    return count < 2 ? 0 : 2 * sum / ((double) count * (count - 1));
  }
}
