package dev.ventral.internal.io;

import com.univocity.parsers.common.TextParsingException;
import com.univocity.parsers.csv.CsvFormatDetector;
import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.UnixLineEndingInputStream;
import org.jspecify.annotations.Nullable;

/** Reads the rows of a UTF-8 table that are not empty. Its errors name the file and the line. */
public final class CsvReader implements Closeable {
  private static final int MAX_COLUMNS = 1_000_000;
  private static final int MAX_CELL = 1 << 23;
  private static final int SAMPLE_CHARS = 1 << 16;
  private static final int SAMPLE_ROWS = 50;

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

    /** Returns the number of cells. */
    public int width() {
      return cells.size();
    }
  }

  private final Path file;
  private final Reader text;
  private final CsvParser parser;
  private long line = 1;

  /** Opens a table. */
  public CsvReader(Path file) throws IOException {
    this.file = file;
    InputStream lines =
        new UnixLineEndingInputStream(new BufferedInputStream(Files.newInputStream(file)), false);
    text =
        new BufferedReader(
            new InputStreamReader(
                BOMInputStream.builder().setInputStream(lines).get(),
                StandardCharsets.UTF_8.newDecoder()));
    try {
      parser = new CsvParser(settings());
      parser.beginParsing(text);
    } catch (IOException | RuntimeException e) {
      text.close();
      throw explain(e);
    }
  }

  /** Returns the next row, or null after the last. */
  public @Nullable Row next() throws IOException {
    try {
      for (String[] raw; (raw = parser.parseNext()) != null; ) {
        long start = line++;
        List<String> cells = new ArrayList<>(raw.length);
        for (String cell : raw) {
          cells.add(cell == null ? "" : CsvText.restore(cell));
          if (cell != null && cell.indexOf('\n') >= 0) {
            line += cell.chars().filter(c -> c == '\n').count();
          }
        }
        while (!cells.isEmpty() && cells.get(cells.size() - 1).isEmpty()) {
          cells.remove(cells.size() - 1);
        }
        if (!cells.isEmpty()) {
          return new Row(start, cells, raw.length);
        }
      }
      return null;
    } catch (TextParsingException e) {
      throw explain(e);
    }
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

  @Override
  public void close() throws IOException {
    text.close();
  }

  private CsvParserSettings settings() throws IOException {
    CsvParserSettings settings = new CsvParserSettings();
    settings.setCommentProcessingEnabled(false);
    settings.getFormat().setLineSeparator("\n");
    settings.setSkipEmptyLines(false);
    settings.setReadInputOnSeparateThread(false);
    settings.setMaxColumns(MAX_COLUMNS + 1);
    settings.setMaxCharsPerColumn(MAX_CELL);

    char[] start = new char[SAMPLE_CHARS];
    text.mark(SAMPLE_CHARS);
    String sample = new String(start, 0, IOUtils.read(text, start));
    text.reset();
    char[] outline =
        (sample.lines().map(CsvReader::outline).collect(Collectors.joining("\n")) + "\n\n")
            .toCharArray();
    CsvParserSettings candidates = new CsvParserSettings();
    candidates.detectFormatAutomatically('\t', ';', ',');
    settings.getFormat().setDelimiter(',');
    new CsvFormatDetector(SAMPLE_ROWS, candidates, -1) {
      @Override
      protected void apply(char delimiter, char quote, char quoteEscape) {
        if (sample.indexOf(delimiter) >= 0) {
          settings.getFormat().setDelimiter(delimiter);
        }
      }
    }.execute(outline, outline.length - 1);
    return settings;
  }

  /**
   * Returns what the library's detector is shown of a line. Given all of it, the detector weighs
   * the dots and slashes of paths, and decimal commas, against the separators, and takes an
   * apostrophe for the quote character.
   */
  private static String outline(String line) {
    boolean mayHaveDecimalCommas = line.indexOf(';') >= 0 || line.indexOf('\t') >= 0;
    return (mayHaveDecimalCommas ? line.replaceAll("\\d,\\d", "") : line)
        .replaceAll("[^,;\t\"]", "");
  }

  private IllegalArgumentException explain(Exception failure) throws IOException {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof CharacterCodingException) {
        return new IllegalArgumentException(
            FileNames.text(file) + " is not UTF-8 text; save it as \"CSV UTF-8\"", failure);
      }
      if (cause instanceof IOException io) {
        throw io;
      }
    }
    return error(
        file,
        line,
        "a row has over %d cells, or a cell over %d characters; look for a quote left open"
            .formatted(MAX_COLUMNS, MAX_CELL));
  }
}
