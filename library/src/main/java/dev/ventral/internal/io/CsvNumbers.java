package dev.ventral.internal.io;

import dev.ventral.internal.io.CsvReader.Row;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the numbers of one table, which may use a decimal point or a decimal comma. */
final class CsvNumbers {
  private static final Pattern NUMBER =
      Pattern.compile("[+\\-\u2212]?(\\d++[.,]?+\\d*+|[.,]\\d++)([eEdD][+-]?\\d++)?");

  /**
   * Not numbers that can be read, but not names either: a row of these is an error, not a header.
   */
  private static final Pattern SPOILT =
      Pattern.compile(
          "(?i)[+-]?(nan|inf|infinity)|na|n/a|null|#.*[!?]|#n/a|[-+(]?\\d[\\d.,\\h]*[-)%]?"
              + "|\\*{3,}|[+-]?\\d*\\.\\d+q?[+-]\\d{2,3}");

  private static final Pattern FRACTION = Pattern.compile("\\d+([eE][+-]\\d+)?");
  private static final int FEW_ROWS = 10;
  private static final Pattern MAYBE_THOUSANDS = Pattern.compile("\\D?[1-9]\\d{0,2},\\d{3}");

  private final Path file;
  private boolean sawPoint;
  private boolean sawComma;
  private boolean commaIsDecimal;
  private @Nullable IllegalArgumentException doubt;

  CsvNumbers(Path file, boolean commaIsDecimal) {
    this.file = file;
    this.commaIsDecimal = commaIsDecimal;
  }

  /** Returns whether a cell is a number, or stands where one should be. */
  static boolean isValue(String cell) {
    return isNumber(cell) || SPOILT.matcher(cell).matches();
  }

  /** Returns the value of a number. Fortran writes its exponent after a D. */
  static double valueOf(String number) {
    return Double.parseDouble(
        number.replace(',', '.').replace('\u2212', '-').replace('D', 'e').replace('d', 'e'));
  }

  /**
   * Decides whether rows that were split at commas are whole and fractional parts, and throws if
   * they may be.
   */
  static boolean isOneColumnOfDecimals(Path file, List<Row> head) {
    List<Row> rows = head.stream().filter(row -> row.has(CsvNumbers::isValue)).toList();
    List<Row> pairs = rows.stream().filter(row -> row.width() == 2).toList();
    if (pairs.isEmpty() || !rows.stream().allMatch(CsvNumbers::mayBeSplitDecimal)) {
      return false;
    }
    if (pairs.stream().anyMatch(row -> row.cell(0).equals("-0") || row.cell(1).matches("0\\d+"))) {
      return true;
    }
    int titles = head.indexOf(rows.get(0));
    boolean severalNames = titles > 0 && head.get(titles - 1).width() > 1;
    boolean typedExample =
        titles == 0
            && rows.size() < FEW_ROWS
            && rows.stream().noneMatch(row -> row.has(cell -> !cell.matches("-?\\d")));
    if (severalNames || typedExample) {
      return false;
    }
    throw CsvReader.error(
        file,
        pairs.get(0).line(),
        "%s may be one number or two; add --decimal-comma if it is one, or --no-decimal-comma"
            .formatted(CsvReader.quote(String.join(",", pairs.get(0).cells()))));
  }

  private static boolean mayBeSplitDecimal(Row row) {
    return row.width() == 1
        || (row.width() == 2
            && Axes.isWhole(row.cell(0).replace('\u2212', '-'))
            && FRACTION.matcher(row.cell(1)).matches());
  }

  static boolean isNumber(String cell) {
    return NUMBER.matcher(cell).matches();
  }

  double parse(Row row, int column) {
    String cell = row.cell(column);
    if (!isNumber(cell)) {
      throw error(row, column, "is not a number; give every cell a plain, finite number");
    }
    sawPoint |= cell.indexOf('.') >= 0;
    if (cell.indexOf(',') >= 0) {
      sawComma = true;
      commaIsDecimal |= !MAYBE_THOUSANDS.matcher(cell).matches();
      if (!commaIsDecimal && doubt == null) {
        doubt =
            error(
                row,
                column,
                "may have a decimal or a thousands comma; add --decimal-comma, or save without thousands separators");
      }
    }
    if (sawPoint && sawComma) {
      throw error(
          row, column, "mixes points and commas in the numbers; save without thousands separators");
    }
    double value = valueOf(cell);
    if (Float.isInfinite((float) value)) {
      throw error(row, column, "is too large for float32; scale the matrix down");
    }
    return value;
  }

  /** Throws if the whole table left the meaning of its commas open. */
  void finish() {
    if (doubt != null && !commaIsDecimal) {
      throw doubt;
    }
  }

  private IllegalArgumentException error(Row row, int column, String problem) {
    return CsvReader.error(
        file,
        row.line(),
        "%s in column %d %s".formatted(CsvReader.quote(row.cell(column)), column + 1, problem));
  }
}
