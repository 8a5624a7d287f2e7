package dev.ventral.internal.layer;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.engine.op.GatherAt;
import java.util.function.IntUnaryOperator;

/** Builds the positions that {@link GatherAt} takes. */
public final class Positions {
  private Positions() {}

  /** Returns {@code [count, 2]}: the row and column of each position. */
  public static Array of(int count, IntUnaryOperator row, IntUnaryOperator column) {
    float[] positions = new float[2 * count];
    for (int i = 0; i < count; i++) {
      positions[2 * i] = (float) row.applyAsInt(i);
      positions[2 * i + 1] = (float) column.applyAsInt(i);
    }
    return Array.of(Shape.of(count, 2), positions);
  }

  /** Returns {@code [down, across, 2]}: each of these rows with each of these columns. */
  public static Array grid(int[] rows, int[] columns) {
    return of(
            rows.length * columns.length,
            i -> rows[i / columns.length],
            i -> columns[i % columns.length])
        .reshape(rows.length, columns.length, 2);
  }
}
