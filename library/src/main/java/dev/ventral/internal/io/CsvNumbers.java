package dev.ventral.internal.io;

import dev.ventral.internal.io.CsvReader.Row;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the numbers of one table, which may use a decimal point or a decimal comma. */
final class CsvNumbers {
  private static final Pattern NUMBER =
      Pattern.compile("[+\\-\u2212]?(\\d++[.,]?+\\d*+|[.,]\\d++)([eE][+-]?\\d++)?");
  private static final Pattern MAYBE_THOUSANDS = Pattern.compile("\\D?[1-9]\\d{0,2},\\d{3}");

  private final Path file;
  private boolean sawPoint;
  private boolean sawComma;
  private boolean commaIsDecimal;
  private @Nullable IllegalArgumentException doubt;

  CsvNumbers(Path file) {
    this.file = file;
  }

  static boolean isNumber(String cell) {
    return NUMBER.matcher(cell).matches();
  }

  float parse(Row row, int column) {
    String cell = row.cell(column);
    if (!isNumber(cell)) {
      throw error(row, column, "is not a number; give every cell a plain, finite number");
    }
    sawPoint |= cell.indexOf('.') >= 0;
    if (cell.indexOf(',') >= 0) {
      sawComma = true;
      commaIsDecimal |= !MAYBE_THOUSANDS.matcher(cell).matches();
      if (!commaIsDecimal && doubt == null) {
        doubt = error(row, column, "may have a decimal or a thousands comma; use decimal points");
      }
    }
    if (sawPoint && sawComma) {
      throw error(
          row, column, "mixes points and commas in the numbers; save without thousands separators");
    }
    // Through a double, so that the text and the float64 file of one matrix give the same bits.
    float value = (float) Double.parseDouble(cell.replace(',', '.').replace('\u2212', '-'));
    if (Float.isInfinite(value)) {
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
