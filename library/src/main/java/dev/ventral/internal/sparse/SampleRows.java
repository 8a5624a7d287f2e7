package dev.ventral.internal.sparse;

import dev.ventral.engine.Scope;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Omp;

/** Training rows, wherever they are kept, and the scope in which atoms are learned from them. */
public interface SampleRows {
  /** Returns the number of rows. */
  int count();

  /** Returns the length of a row. */
  int length();

  /** Returns the sum of the squares of all values. */
  double energy();

  /** Returns the scope that owns every tensor given here. */
  Scope scope();

  /** Returns one or more chosen rows {@code [count, 1, length]}, which the caller closes. */
  Tensor rows(int[] indices);

  /** Codes every row, in order, with some atoms in place of the operation's own. */
  void code(Omp op, Tensor atoms, CodingPass results);
}
