package dev.ventral.internal.io.matlab;

import java.util.List;

/** A variable of a MAT-file, or an element of a cell array. */
public sealed interface MatlabValue {
  /** A real matrix of any numeric or logical class, in MATLAB's own orientation. */
  record Numeric(int rows, int columns, Entries entries) implements MatlabValue {
    static final Numeric EMPTY = new Numeric(0, 0, (row, column) -> Double.NaN);

    /** Returns an entry. Both indices count from 0. */
    public double get(int row, int column) {
      return entries.get(row, column);
    }
  }

  /** A cell array, in column-major order. */
  record Cells(List<MatlabValue> elements) implements MatlabValue {}

  /** Anything else, described as in "a struct" or "a complex matrix". */
  record Other(String description) implements MatlabValue {
    static final Other COMPLEX = new Other("a complex matrix");

    static Other ofClass(String name) {
      return new Other("a value of class " + name);
    }

    static Other ofRank(int rank) {
      return new Other("an array of " + rank + " dimensions");
    }
  }

  /** The entries of a matrix. */
  @FunctionalInterface
  interface Entries {
    double get(int row, int column);
  }
}
