package dev.ventral.internal.spark;

import dev.ventral.engine.Array;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Shape;
import dev.ventral.engine.SparseArray;
import dev.ventral.layer.Shards;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A matrix that both Java serialisation and Kryo can carry. Nothing is copied. */
final class Packed implements Serializable {
  private static final long serialVersionUID = 1;

  private final int[] extents;
  private final float[] values;
  private final int @Nullable [] starts;
  private final int @Nullable [] columns;

  Packed(HostArray array) {
    SparseArray sparse = array instanceof SparseArray stored ? stored : null;
    this.extents = array.shape().extents();
    this.values = sparse == null ? array.dense().data() : sparse.values();
    this.starts = sparse == null ? null : sparse.starts();
    this.columns = sparse == null ? null : sparse.columns();
  }

  Shape shape() {
    return Shape.of(extents);
  }

  HostArray unpack() {
    return starts == null || columns == null
        ? Array.of(Shape.of(extents), values)
        : SparseArray.of(Shape.of(extents), starts, columns, values);
  }

  static Packed[] of(List<Array> arrays) {
    return arrays.stream().map(Packed::new).toArray(Packed[]::new);
  }

  /** Packs the rows' own values, and then the sums. */
  static Packed[] of(Shards.Summary summary) {
    return of(Stream.concat(Stream.of(summary.byRow()), summary.sums().stream()).toList());
  }

  static List<Array> arrays(Packed[] packed) {
    return Stream.of(packed).map(array -> array.unpack().dense()).toList();
  }

  static Shards.Summary summary(Packed[] packed) {
    List<Array> arrays = arrays(packed);
    return new Shards.Summary(arrays.subList(1, arrays.size()), arrays.get(0));
  }

  /** Returns a sum of squares with those of this matrix added. */
  double addSquares(double sum) {
    double total = sum;
    for (int i = 0; i < (starts == null ? values.length : starts[starts.length - 1]); i++) {
      total += (double) values[i] * values[i];
    }
    return total;
  }

  /** Returns one row, densely. */
  float[] row(int row) {
    if (starts == null || columns == null) {
      return unpack().dense().row(row);
    }
    float[] dense = new float[extents[extents.length - 1]];
    for (int entry = starts[row]; entry < starts[row + 1]; entry++) {
      dense[columns[entry]] = values[entry];
    }
    return dense;
  }
}
