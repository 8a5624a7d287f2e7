package dev.ventral.internal.fusion;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.internal.io.HeapBudget;
import dev.ventral.internal.linalg.Matrix;
import dev.ventral.internal.linalg.Standardiser;
import dev.ventral.job.Job;
import java.util.Arrays;
import java.util.function.IntFunction;

/**
 * One fusion of two features that lie side by side at the start of a row: standardise, pass each
 * through its template, and standardise again.
 *
 * @param table {@code [1, 6]}: the first feature's length, each template's mean and deviation, and
 *     their correlation
 */
record Stage(Standardiser before, Array table, Standardiser after) {
  private static final int MOST_ROWS = 2000;

  /** Fuses the columns below {@code split} with those from there up to {@code end}. */
  static Stage fit(Job job, int count, IntFunction<float[]> rows, int split, int end) {
    int used = Math.min(count, MOST_ROWS);
    // A float32 sample, and float64 views at the start and at a trial point.
    HeapBudget.require(20L * used * end, "fusing %d elements of %d images".formatted(end, used));
    IntFunction<float[]> both = row -> Arrays.copyOf(rows.apply(row), end);
    Standardiser before = Standardiser.fit(count, both);
    Array first = Array.zeros(Shape.of(used, split));
    Array second = Array.zeros(Shape.of(used, end - split));
    for (int row = 0; row < used; row++) {
      float[] values = before.apply(both.apply((int) ((long) row * count / used)));
      System.arraycopy(values, 0, first.data(), row * split, split);
      System.arraycopy(values, split, second.data(), row * (end - split), end - split);
    }
    TemplatePair pair = TemplatePair.fit(job, first, second);
    double[] table = {
      split,
      pair.first().mean(),
      pair.first().deviation(),
      pair.second().mean(),
      pair.second().deviation(),
      pair.correlation()
    };
    Stage unscaled =
        new Stage(before, new Matrix(1, table.length, table).toArray(), Standardiser.identity(end));
    return new Stage(
        before, unscaled.table, Standardiser.fit(count, row -> unscaled.apply(both.apply(row))));
  }

  TemplatePair templates() {
    float[] values = table.data();
    return new TemplatePair(
        new Template(values[1], values[2]), new Template(values[3], values[4]), values[5]);
  }

  /** Transforms the start of a row in place, and returns the row. */
  float[] apply(float[] row) {
    TemplatePair pair = templates();
    int split = (int) table.data()[0];
    before.apply(row);
    for (int column = 0; column < before.length(); column++) {
      row[column] = (float) (column < split ? pair.first() : pair.second()).at(row[column]);
    }
    return after.apply(row);
  }
}
