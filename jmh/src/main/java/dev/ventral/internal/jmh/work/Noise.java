package dev.ventral.internal.jmh.work;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.engine.SparseArray;
import dev.ventral.internal.sparse.Atoms;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Seeded random arrays. */
public final class Noise {
  private final SplittableRandom random;

  public Noise(long seed) {
    random = new SplittableRandom(seed);
  }

  /** Returns values from −1 to 1. */
  public Array signed(int... extents) {
    Array array = Array.zeros(Shape.of(extents));
    float[] values = array.data();
    for (int i = 0; i < values.length; i++) {
      values[i] = 2 * random.nextFloat() - 1;
    }
    return array;
  }

  /** Returns atoms that point in random directions. */
  public Array unitRows(int rows, int length) {
    return Atoms.unit(signed(rows, length));
  }

  /** Returns codes with some entries in each row, one in each equal stretch of the columns. */
  SparseArray codes(int entries, int... extents) {
    Shape shape = Shape.of(extents);
    int stretch = shape.columns() / entries;
    int[] starts = IntStream.rangeClosed(0, shape.rows()).map(row -> row * entries).toArray();
    int[] columns = new int[shape.rows() * entries];
    Arrays.setAll(columns, i -> i % entries * stretch + random.nextInt(stretch));
    return SparseArray.of(shape, starts, columns, signed(columns.length).data());
  }

  /** Returns filters that, like even Gabors, look the same when turned by half a circle. */
  Array evenFilters(int filters, int side) {
    Array bank = signed(filters, side, side);
    int area = side * side;
    for (int i = 0; i < filters * area; i++) {
      bank.data()[i] = bank.data()[i / area * area + area - 1 - i % area];
    }
    return bank;
  }

  /** Returns pairs of row and column, each below a bound. */
  Array positions(int count, int bound) {
    Array positions = Array.zeros(Shape.of(count, 2));
    for (int i = 0; i < 2 * count; i++) {
      positions.data()[i] = random.nextInt(bound);
    }
    return positions;
  }
}
