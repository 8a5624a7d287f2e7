package dev.ventral.dataset;

import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import dev.ventral.internal.io.CsvText;
import java.io.Flushable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes CSV rows in which text stays text.
 *
 * <p>Text that a spreadsheet would run as a formula, or that has spaces round it, gets a leading
 * apostrophe. {@link Dataset#read} takes it off again, so names read back as they were.
 */
public final class CsvWriter implements Flushable {
  /** A spreadsheet may split on any of the three separators, and so start a formula mid-name. */
  private static final QuoteStrategy QUOTES =
      new QuoteStrategy() {
        @Override
        public boolean quoteValue(int line, int column, String text) {
          return text.chars().anyMatch(c -> c == ';' || c == '\t' || c == '\'');
        }
      };

  private final de.siegmar.fastcsv.writer.CsvWriter format;

  /** Writes to {@code out}, which the caller closes. Lists are read back as UTF-8. */
  public CsvWriter(Writer out) {
    format =
        de.siegmar.fastcsv.writer.CsvWriter.builder()
            .lineDelimiter(LineDelimiter.LF)
            .quoteStrategy(QUOTES)
            .bufferSize(0)
            .build(out);
  }

  /** Writes a row: numbers as they are, null as an empty cell, and anything else as text. */
  public void row(@Nullable Object... cells) throws IOException {
    try {
      format.writeRecord(Arrays.stream(cells).map(CsvWriter::text).toList());
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  @Override
  public void flush() throws IOException {
    format.flush();
  }

  private static String text(@Nullable Object cell) {
    String text = Objects.toString(cell, "");
    return cell instanceof Number ? text : CsvText.protect(text);
  }
}
