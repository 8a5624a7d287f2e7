package dev.ventral.internal.io;

import dev.ventral.internal.io.CsvReader.Row;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Converts the numbers of a table, of any length, to binary. */
public final class CsvMatrix {
  private static final int PROGRESS_CHARACTERS = 1 << 20;

  /** What the user has said about a table. Null leaves a question to its content. */
  public record Hints(
      @Nullable Boolean header, @Nullable Boolean rowNames, @Nullable Boolean decimalComma) {}

  private CsvMatrix() {}

  /**
   * Writes the table's numbers as float64 rows, and returns what describes them.
   *
   * @param progress told now and then how many characters have been read
   */
  public static NpyHeader convert(
      Path file, Hints hints, DataOutputStream out, LongConsumer progress) throws IOException {
    boolean decimalComma = Boolean.TRUE.equals(hints.decimalComma());
    try (CsvReader reader = CsvReader.open(file, CsvMatrix::fit, !decimalComma)) {
      List<Row> head = new ArrayList<>();
      do {
        reader.readHead(head);
      } while (head.removeIf(CsvMatrix::isComment));
      if (reader.separator() == ','
          && hints.decimalComma() == null
          && CsvNumbers.isOneColumnOfDecimals(file, head)) {
        return convert(file, new Hints(hints.header(), hints.rowNames(), true), out, progress);
      }
      CsvLayout layout = new CsvLayout(file, head, hints);
      CsvNumbers numbers = new CsvNumbers(file, decimalComma);
      Iterator<Row> first = layout.data().iterator();
      int[] columns = layout.columns();
      long count = 0;
      long characters = 0;
      long reported = 0;
      for (Row row; (row = first.hasNext() ? first.next() : reader.next()) != null; ) {
        if (isComment(row)) {
          continue;
        }
        layout.check(row);
        for (int column : columns) {
          out.writeDouble(numbers.parse(row, column));
          characters += row.cell(column).length() + 1;
        }
        count++;
        if (characters - reported > PROGRESS_CHARACTERS) {
          reported = characters;
          progress.accept(characters);
        }
      }
      numbers.finish();
      return new NpyHeader(NpyType.JAVA_DOUBLE, false, List.of(count, (long) columns.length), 0);
    }
  }

  /** Follows {@code numpy.savetxt} and Octave, which mark comments with #. */
  private static boolean isComment(Row row) {
    return row.cell(0).equals("#") || row.cell(0).startsWith("# ");
  }

  /** Ranks a row of numbers over one that starts with a name, and that over a single number. */
  private static int fit(Row row) {
    long values = row.cells().stream().limit(50).filter(CsvNumbers::isValue).count();
    long others = Math.min(row.width(), 50) - values;
    if (others == 0) {
      return values > 1 ? 4 : 2;
    }
    String first = row.cell(0);
    boolean named = others == 1 && !CsvReader.holdsSeparator(first) && !CsvNumbers.isValue(first);
    return values == 0 ? 0 : named ? 3 : 1;
  }
}
