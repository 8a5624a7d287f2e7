package dev.ventral.nd4j;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.Objects;
import org.bytedeco.javacpp.indexer.FloatIndexer;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.concurrency.AffinityManager;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/**
 * Some of an ND4J array's values, read where they lie. ND4J's own views will not do: in 1.0.0-M2.1
 * a slice of a slice can come back empty.
 */
final class Strided {
  private final INDArray owner;
  private final long start;
  private final Shape shape;
  private final long[] strides;

  private Strided(INDArray owner, long start, Shape shape, long[] strides) {
    this.owner = owner;
    this.start = start;
    this.shape = shape;
    this.strides = strides;
  }

  static Strided of(INDArray array) {
    checkOpen(array);
    if (array.rank() == 0) {
      return new Strided(array, 0, Shape.of((int) array.length()), new long[] {1});
    }
    if (Arrays.stream(array.shape()).anyMatch(extent -> extent > Integer.MAX_VALUE)) {
      throw new IllegalArgumentException(
          "shape %s has an axis longer than %d; split it"
              .formatted(Arrays.toString(array.shape()), Integer.MAX_VALUE));
    }
    int[] extents = Arrays.stream(array.shape()).mapToInt(extent -> (int) extent).toArray();
    return new Strided(array, 0, Shape.of(extents), array.stride());
  }

  Shape shape() {
    return shape;
  }

  boolean holdsBytes() {
    return owner.dataType() == DataType.UINT8;
  }

  /** Returns a range of the first axis. */
  Strided range(long from, long to) {
    Objects.checkFromToIndex(from, to, shape.extent(0));
    int[] extents = shape.extents();
    extents[0] = (int) (to - from);
    return new Strided(owner, start + from * strides[0], Shape.of(extents), strides);
  }

  /** Returns one picture of {@code [n, channels, height, width]}, with its channels last. */
  Strided picture(int index) {
    return new Strided(
        owner,
        start + index * strides[0],
        Shape.of(shape.extent(2), shape.extent(3), shape.extent(1)),
        new long[] {strides[2], strides[3], strides[1]});
  }

  /** Returns the values as float32, in C order. */
  Array read() {
    checkOpen(owner);
    Array values = Array.zeros(shape);
    if (shape.size() > 0) {
      Nd4j.getExecutioner().commit();
      Nd4j.getAffinityManager().ensureLocation(owner, AffinityManager.Location.HOST);
      try {
        read(0, start, values.data(), 0);
      } finally {
        Reference.reachabilityFence(owner);
      }
    }
    return values;
  }

  /** Reads one axis and those inside it, and returns where the next value goes. */
  private int read(int axis, long from, float[] into, int to) {
    int extent = shape.extent(axis);
    long stride = strides[axis];
    if (axis < strides.length - 1) {
      int next = to;
      for (int i = 0; i < extent; i++) {
        next = read(axis + 1, from + i * stride, into, next);
      }
      return next;
    }
    DataBuffer buffer = owner.data();
    FloatIndexer floats = buffer.indexer() instanceof FloatIndexer indexer ? indexer : null;
    for (int i = 0; i < extent; i++) {
      into[to + i] =
          floats == null ? buffer.getFloat(from + i * stride) : floats.get(from + i * stride);
    }
    return to + extent;
  }

  private static void checkOpen(INDArray array) {
    if (array.wasClosed()) {
      throw new IllegalArgumentException(
          "the array, or the one that it is a view of, has been closed");
    }
  }
}
