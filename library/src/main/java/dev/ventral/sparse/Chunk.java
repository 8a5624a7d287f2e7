package dev.ventral.sparse;

import dev.ventral.engine.Array;
import dev.ventral.internal.sparse.Samples;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Neighbouring signals that are few enough to be read and coded at once. */
record Chunk(long from, long to) {
  static List<Chunk> covering(Signals signals) {
    int rows = Samples.rowsPerChunk(signals.length());
    return LongStream.iterate(0, from -> from < signals.count(), from -> from + rows)
        .mapToObj(from -> new Chunk(from, Math.min(from + rows, signals.count())))
        .toList();
  }

  Array read(Signals signals) {
    return signals.read(from, to);
  }

  /**
   * Returns whether every value is at most 2 to a power in size, and every row is either zero or
   * has a value of at least its inverse. This is much quicker than {@link #exponents}.
   */
  static boolean isModerate(Array rows, int power) {
    float[] data = rows.data();
    int length = rows.shape().columns();
    float most = Math.scalb(1f, power);
    for (float value : data) {
      if (!(Math.abs(value) <= most)) {
        return false;
      }
    }
    float least = Math.scalb(1f, -power);
    for (int start = 0; start < data.length; start += length) {
      boolean tiny = false;
      int at = start;
      while (at < start + length && Math.abs(data[at]) < least) {
        tiny |= data[at++] != 0;
      }
      if (tiny && at == start + length) {
        return false;
      }
    }
    return true;
  }

  /** Returns the binary exponent of each row's largest value, refusing any that is not finite. */
  int[] exponents(Array rows, String noun) {
    float[] data = rows.data();
    int length = rows.shape().columns();
    int[] exponents = new int[rows.shape().rows()];
    for (int row = 0; row < exponents.length; row++) {
      // Magnitudes order like their bits, with infinity and NaN on top.
      int largest = 0;
      for (int at = row * length; at < (row + 1) * length; at++) {
        largest = Math.max(largest, Float.floatToRawIntBits(data[at]) & Integer.MAX_VALUE);
      }
      exponents[row] = Math.getExponent(Float.intBitsToFloat(largest));
      if (exponents[row] > Float.MAX_EXPONENT) {
        float[] values = rows.row(row);
        int column =
            IntStream.range(0, length)
                .filter(i -> !Float.isFinite(values[i]))
                .findFirst()
                .orElseThrow();
        throw new IllegalArgumentException(
            "the %s hold %s at row %d, column %d (counting from 0); remove or replace NaN and infinity"
                .formatted(noun, values[column], from + row, column));
      }
    }
    return exponents;
  }
}
