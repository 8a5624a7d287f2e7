package dev.ventral.internal.classify;

import dev.ventral.engine.Array;
import dev.ventral.internal.layer.HostRows;
import dev.ventral.internal.linalg.Standardiser;
import dev.ventral.layer.Rows;
import java.util.List;

/** A view of rows whose columns are standardised, then scaled so that a row's norm is about 1. */
final class StandardisedRows implements Rows {
  private final Rows rows;
  private final float[] means;
  private final float[] factors;

  StandardisedRows(Rows rows) {
    this.rows = rows;
    Array table = Standardiser.fit(rows.count(), row -> HostRows.row(rows, row)).table();
    means = table.row(0);
    factors = new float[means.length];
    DecisionFunction.addScaled((float) (1 / Math.sqrt(means.length)), table.row(1), factors);
  }

  @Override
  public int count() {
    return rows.count();
  }

  @Override
  public List<Integer> partLengths() {
    return rows.partLengths();
  }

  @Override
  public void read(int row, int column, int length, float[] into, int offset) {
    rows.read(row, column, length, into, offset);
    for (int i = 0; i < length; i++) {
      into[offset + i] = (into[offset + i] - means[column + i]) * factors[column + i];
    }
  }

  /** Returns the raw rows' mean, as {@code [1, length]}. */
  Array means() {
    return Array.ofRows(means);
  }

  /** Changes an affine map of these rows, in place, into the same map of the raw rows. */
  void toRaw(Array weights, float[] offsets) {
    for (int label = 0; label < offsets.length; label++) {
      double offset = offsets[label];
      for (int column = 0; column < means.length; column++) {
        int at = label * means.length + column;
        weights.data()[at] *= factors[column];
        offset -= (double) weights.data()[at] * means[column];
      }
      offsets[label] = (float) offset;
    }
  }
}
