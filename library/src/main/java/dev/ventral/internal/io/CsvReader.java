package dev.ventral.internal.io;

import de.siegmar.fastcsv.reader.CloseableIterator;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the rows of a table that are not empty. Its errors name the file and the line. */
public final class CsvReader implements Closeable {
  private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|', ' ');
  private static final int MAX_COLUMNS = 1_000_000;
  private static final int MAX_CELL = 1 << 23;
  private static final int HEAD_ROWS = 200;
  private static final int QUOTED = 8;
  private static final int LONG_ROW = 1 << 18;

  /**
   * One row, without the empty cells at its end.
   *
   * @param line where it starts, from 1
   * @param fields the number of cells as written, empty ones included
   */
  public record Row(long line, List<String> cells, int fields) {
    /** Returns a cell, which is empty past the end of the row. */
    public String cell(int column) {
      return column < cells.size() ? cells.get(column) : "";
    }

    /** Returns whether any cell passes a test. */
    public boolean has(Predicate<String> test) {
      return cells.stream().anyMatch(test);
    }

    /** Returns the number of cells. */
    public int width() {
      return cells.size();
    }
  }

  private final Path file;
  private final char separator;
  private final CloseableIterator<CsvRecord> records;

  private CsvReader(Path file, char separator) throws IOException {
    this.file = file;
    this.separator = separator;
    records =
        de.siegmar.fastcsv.reader.CsvReader.builder()
            .fieldSeparator(separator)
            .detectBomHeader(true)
            .trimWhitespacesAroundQuotes(true)
            .allowUnclosedQuote(false)
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .build(
                CsvRecordHandler.of(row -> row.maxFields(MAX_COLUMNS).maxFieldSize(MAX_CELL)), file)
            .iterator();
  }

  /**
   * Opens a table with the separator under which its first rows fit best.
   *
   * @param fit how much a row looks like one of the table that the caller expects
   */
  public static CsvReader open(Path file, ToIntFunction<Row> fit) throws IOException {
    return open(file, fit, true);
  }

  /** Does the same, and may rule out the comma. */
  static CsvReader open(Path file, ToIntFunction<Row> fit, boolean commas) throws IOException {
    List<Character> separators = SEPARATORS.subList(commas ? 0 : 1, SEPARATORS.size());
    char best = separators.get(0);
    int bestFit = 0;
    for (char separator : separators) {
      List<Row> rows = new ArrayList<>();
      try (CsvReader reader = new CsvReader(file, separator)) {
        reader.readHead(rows);
      } catch (IllegalArgumentException malformed) {
        // The rows before it still count, and the error comes again if this separator wins.
      }
      int sum = rows.stream().mapToInt(fit).sum();
      if (sum > bestFit) {
        best = separator;
        bestFit = sum;
      }
    }
    return new CsvReader(file, best);
  }

  char separator() {
    return separator;
  }

  /** Returns whether a file starts as text. */
  public static boolean isText(Path file) throws IOException {
    try (CsvReader reader = new CsvReader(file, ',')) {
      return reader.next() != null;
    } catch (IllegalArgumentException notText) {
      return false;
    }
  }

  /** Adds the first rows to a list: some hundreds, or a few if they are long. */
  public void readHead(List<Row> rows) throws IOException {
    int characters = 0;
    for (Row row;
        rows.size() < HEAD_ROWS && characters < 5 * LONG_ROW && (row = next()) != null; ) {
      rows.add(row);
      characters += Math.min(LONG_ROW, row.cells().stream().mapToInt(String::length).sum());
    }
  }

  /** Returns the next row, or null after the last. */
  public @Nullable Row next() throws IOException {
    try {
      while (records.hasNext()) {
        Row row = row(records.next());
        if (row.width() > 0) {
          return row;
        }
      }
      return null;
    } catch (UncheckedIOException e) {
      throw e.getCause();
    } catch (CsvParseException e) {
      throw new IllegalArgumentException(
          "%s is not a well-formed table: %s".formatted(FileNames.text(file), e.getMessage()), e);
    }
  }

  /** Returns whether a cell looks like several, read with the wrong separator. */
  public static boolean holdsSeparator(String cell) {
    return cell.chars().anyMatch(c -> c != ' ' && SEPARATORS.contains((char) c));
  }

  /** Returns an error that names a line of a file. */
  public static IllegalArgumentException error(Path file, long line, String problem) {
    return new IllegalArgumentException(
        "%s, line %d: %s".formatted(FileNames.text(file), line, problem));
  }

  /** Returns a cell in quotes for a message, cut to a readable length. */
  public static String quote(String cell) {
    String shown = cell.length() > 80 ? cell.substring(0, 77) + "..." : cell;
    return '"' + shown.replaceAll("\\p{Cntrl}", " ") + '"';
  }

  /** Lists the first few of some cells for a message. */
  public static String quote(List<String> cells) {
    return cells.stream().limit(QUOTED).map(CsvReader::quote).collect(Collectors.joining(", "))
        + (cells.size() > QUOTED ? " and %d more".formatted(cells.size() - QUOTED) : "");
  }

  @Override
  public void close() throws IOException {
    records.close();
  }

  private Row row(CsvRecord record) {
    List<String> cells = new ArrayList<>(record.getFieldCount());
    for (String cell : record.getFields()) {
      if (cell.indexOf('\ufffd') >= 0 || cell.indexOf('\0') >= 0) {
        throw error(
            file,
            record.getStartingLineNumber(),
            "this is not UTF-8 text; save the table as \"CSV UTF-8\"");
      }
      if (separator != ' ' || !cell.isEmpty()) { // Spaces that align columns come in runs.
        cells.add(CsvText.restore(cell));
      }
    }
    while (!cells.isEmpty() && cells.get(cells.size() - 1).isEmpty()) {
      cells.remove(cells.size() - 1);
    }
    return new Row(record.getStartingLineNumber(), cells, record.getFieldCount());
  }
}
