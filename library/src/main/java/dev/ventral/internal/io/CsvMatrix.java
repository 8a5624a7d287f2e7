package dev.ventral.internal.io;

import dev.ventral.internal.io.CsvReader.Row;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the numbers in a table: below any titles and header, and right of any index column. */
public final class CsvMatrix {
  private static final int MAX_HEADINGS = 100;
  private static final Pattern INDEX_NAME = Pattern.compile("(?i)|index|id|unnamed: 0");

  /**
   * Not numbers that can be read, but not names either: a row of these is an error, not a header.
   */
  private static final Pattern SPOILT =
      Pattern.compile(
          "(?i)[+-]?(nan|inf|infinity)|na|n/a|null|#.*[!?]|#n/a|[-+(]?\\d[\\d.,\\h]*[-)%]?");

  private static final Pattern FLOAT = Pattern.compile(".*[.,eE].*");

  private final Path file;
  private final CsvReader reader;
  private @Nullable Row header;

  private CsvMatrix(Path file, CsvReader reader) {
    this.file = file;
    this.reader = reader;
  }

  /** Writes the table's numbers as float32 rows, and returns what describes them. */
  public static NpyHeader convert(Path file, OutputStream out) throws IOException {
    try (CsvReader reader = CsvReader.open(file, CsvMatrix::fit)) {
      return new CsvMatrix(file, reader).convert(out);
    }
  }

  private NpyHeader convert(OutputStream out) throws IOException {
    Row first = firstData();
    Row second = next();
    if (second != null && !hasNames(first.width()) && isNumberedHeader(first, second)) {
      header = first;
      first = second;
      second = next();
    }
    int width = first.width();
    int skipped = indexColumns(width);
    CsvNumbers numbers = new CsvNumbers(file);
    float[] values = new float[width - skipped];
    long count = 0;
    for (Row row = first; row != null; row = ++count == 1 ? second : next()) {
      if (row.width() != width) {
        throw CsvReader.error(
            file,
            row.line(),
            "%d cells, but line %d has %d; give every row one length"
                .formatted(row.width(), first.line(), width));
      }
      for (int column = skipped; column < width; column++) {
        values[column - skipped] = numbers.parse(row, column);
      }
      Npy.writeValues(values, out);
    }
    numbers.finish();
    return new NpyHeader(
        NpyType.parse(Npy.FLOAT32), false, List.of(count, (long) values.length), 0);
  }

  /** Passes the titles, keeping the fullest of them as the header. */
  private Row firstData() throws IOException {
    for (int i = 0; i < MAX_HEADINGS; i++) {
      Row row = next();
      if (row == null) {
        break;
      }
      boolean numberedAfterIndex = INDEX_NAME.matcher(row.cell(0)).matches() && counts(row, 1);
      if (!numberedAfterIndex && row.cells().stream().anyMatch(CsvMatrix::isValue)) {
        return row;
      }
      if (header == null || numberedAfterIndex || namesAfterFirst(row) > namesAfterFirst(header)) {
        header = row;
      }
    }
    throw new IllegalArgumentException(
        FileNames.text(file) + " holds no rows of numbers; give a .npy file or a CSV table");
  }

  /** By default pandas names its columns 0, 1, 2, which could also be a row of data. */
  private boolean isNumberedHeader(Row first, Row second) {
    if (!counts(first, 0)) {
      return false;
    }
    boolean floats = second.cells().stream().allMatch(cell -> FLOAT.matcher(cell).matches());
    boolean wide = first.width() > 2;
    if (floats != wide) {
      throw CsvReader.error(
          file,
          first.line(),
          "0, 1, ... may be column names or data; delete the line, or write 0.0 if it is data");
    }
    return floats;
  }

  private int indexColumns(int width) {
    if (header == null || header.width() == 1) {
      return 0;
    }
    boolean full = namesAfterFirst(header) == header.width() - 1;
    if (full && header.width() > 2 && header.width() != width) {
      throw CsvReader.error(
          file,
          header.line(),
          "%d column names above rows of %d cells; name every column, or delete the line"
              .formatted(header.width(), width));
    }
    return hasNames(width) && INDEX_NAME.matcher(header.cell(0)).matches() ? 1 : 0;
  }

  private boolean hasNames(int width) {
    return header != null && header.width() == width && namesAfterFirst(header) == width - 1;
  }

  /** Follows {@code numpy.savetxt}, which marks comments with #. */
  private @Nullable Row next() throws IOException {
    Row row = reader.next();
    while (row != null && row.cell(0).matches("#( .*)?")) {
      row = reader.next();
    }
    return row;
  }

  /** Ranks a row of numbers over one that starts with a name, and that over a single number. */
  private static int fit(Row row) {
    long values = row.cells().stream().limit(50).filter(CsvMatrix::isValue).count();
    long others = Math.min(row.width(), 50) - values;
    if (others == 0) {
      return values > 1 ? 4 : 2;
    }
    return values == 0
        ? 0
        : others == 1 && !CsvReader.holdsSeparator(row.cell(0)) && !isValue(row.cell(0)) ? 3 : 1;
  }

  private static boolean isValue(String cell) {
    return CsvNumbers.isNumber(cell) || SPOILT.matcher(cell).matches();
  }

  private static boolean counts(Row row, int from) {
    return row.width() > from
        && IntStream.range(from, row.width())
            .allMatch(column -> row.cell(column).equals(Integer.toString(column - from)));
  }

  private static long namesAfterFirst(Row row) {
    return row.cells().stream().skip(1).filter(cell -> !cell.isEmpty()).count();
  }
}
