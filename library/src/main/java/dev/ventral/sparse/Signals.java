package dev.ventral.sparse;

import dev.ventral.engine.Array;

/** Signals of one length, as the rows of a matrix that need not fit in memory. */
public interface Signals {
  /** Returns the number of signals. */
  long count();

  /** Returns the number of values in each. */
  int length();

  /** Returns the signals from {@code from} up to but not including {@code to}, as rows. */
  Array read(long from, long to);

  /**
   * Returns whether several threads may read at once, and keep what they are given. If so, learning
   * loads the signals on all of a job's threads, and coding reads ahead.
   */
  default boolean isThreadSafe() {
    return false;
  }

  /** Returns the rows of an array in memory. */
  static Signals of(Array matrix) {
    return new Signals() {
      @Override
      public long count() {
        return matrix.shape().rows();
      }

      @Override
      public int length() {
        return matrix.shape().columns();
      }

      @Override
      public boolean isThreadSafe() {
        return true;
      }

      @Override
      public Array read(long from, long to) {
        return from == 0 && to == count()
            ? matrix.reshape((int) to, length())
            : matrix.rows(Math.toIntExact(from), Math.toIntExact(to));
      }
    };
  }
}
