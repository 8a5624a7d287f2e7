package dev.ventral.internal.cuda.op;

import java.util.Arrays;
import java.util.function.IntFunction;

/** Records of 64-bit fields, laid out as the struct that a kernel declares for them. */
final class StructArray {
  private long[] fields = new long[64];
  private int size;
  private int records;

  /** Makes a table with a record for each item. */
  static StructArray of(int items, IntFunction<long[]> record) {
    StructArray table = new StructArray();
    for (int item = 0; item < items; item++) {
      table.add(record.apply(item));
    }
    return table;
  }

  void add(long... record) {
    if (size + record.length > fields.length) {
      fields = Arrays.copyOf(fields, 2 * (size + record.length));
    }
    System.arraycopy(record, 0, fields, size, record.length);
    size += record.length;
    records++;
  }

  int records() {
    return records;
  }

  long[] fields() {
    return Arrays.copyOf(fields, size);
  }
}
