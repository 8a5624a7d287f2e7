package dev.ventral.internal.sparse;

import dev.ventral.engine.Array;

/** Training rows, wherever they are kept. */
public interface SampleRows {
  /** Returns the number of rows. */
  int count();

  /** Returns the length of a row. */
  int length();

  /** Returns the sum of the squares of all values. */
  double energy();

  /** Returns chosen rows, in the order asked for. */
  Array rows(int[] indices);
}
