package dev.ventral.internal.spark;

import dev.ventral.engine.Array;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Shape;
import dev.ventral.engine.SparseArray;
import dev.ventral.internal.sparse.Statistics;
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

  HostArray unpack() {
    return starts == null || columns == null
        ? Array.of(Shape.of(extents), values)
        : SparseArray.of(Shape.of(extents), starts, columns, values);
  }

  /** Packs the sums, and then the errors. */
  static Packed[] of(Statistics statistics) {
    Array errors = Array.of(Shape.of(statistics.errors().length), statistics.errors());
    return Stream.concat(statistics.sums().stream(), Stream.of(errors))
        .map(Packed::new)
        .toArray(Packed[]::new);
  }

  static Statistics statistics(Packed[] packed) {
    List<Array> arrays = Stream.of(packed).map(array -> array.unpack().dense()).toList();
    return new Statistics(
        arrays.subList(0, arrays.size() - 1), arrays.get(arrays.size() - 1).data());
  }
}
