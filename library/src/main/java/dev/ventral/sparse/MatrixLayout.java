package dev.ventral.sparse;

import dev.ventral.internal.io.CsvMatrix.Hints;
import org.jspecify.annotations.Nullable;

/**
 * What a matrix file cannot say for itself. Each method matches the flag that a refusal names:
 * {@code withHeader(false)} is {@code --no-header}. Immutable.
 */
public final class MatrixLayout {
  final Hints table;
  final boolean columns;
  final @Nullable String variable;

  private MatrixLayout(Hints table, boolean columns, @Nullable String variable) {
    this.table = table;
    this.columns = columns;
    this.variable = variable;
  }

  /** Takes rows for signals, finds the rest from the content, and refuses what stays in doubt. */
  public static MatrixLayout automatic() {
    return new MatrixLayout(new Hints(null, null, null), false, null);
  }

  /** Says whether each column is a signal, as in MATLAB. Rows are then read from the columns. */
  public MatrixLayout withColumns(boolean columns) {
    return new MatrixLayout(table, columns, variable);
  }

  /** Says whether a table has a row of column names, which may be numbers. */
  public MatrixLayout withHeader(boolean header) {
    return with(new Hints(header, table.rowNames(), table.decimalComma()));
  }

  /** Says that a table's first column names the rows, or that every column is data. */
  public MatrixLayout withRowNames(boolean rowNames) {
    return with(new Hints(table.header(), rowNames, table.decimalComma()));
  }

  /** Says whether a table's {@code 1,5} is one number or two. */
  public MatrixLayout withDecimalComma(boolean decimalComma) {
    return with(new Hints(table.header(), table.rowNames(), decimalComma));
  }

  /** Names the matrix in a MAT-file that holds several. */
  public MatrixLayout withVariable(String variable) {
    return new MatrixLayout(table, columns, variable);
  }

  private MatrixLayout with(Hints hints) {
    return new MatrixLayout(hints, columns, variable);
  }
}
