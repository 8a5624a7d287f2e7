package dev.ventral.dataset;

import com.univocity.parsers.csv.CsvWriterSettings;
import dev.ventral.internal.io.CsvText;
import java.io.Flushable;
import java.io.IOException;
import java.io.Writer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes CSV rows in which text stays text.
 *
 * <p>Text that a spreadsheet would run as a formula, or that has spaces round it, gets a leading
 * apostrophe. {@link Dataset#read} takes it off again, so names read back as they were.
 */
public final class CsvWriter implements Flushable {
  private final Writer out;
  private final com.univocity.parsers.csv.CsvWriter format;

  /** Writes to {@code out}, which the caller closes. Lists are read back as UTF-8. */
  public CsvWriter(Writer out) {
    this.out = out;
    CsvWriterSettings settings = new CsvWriterSettings();
    settings.trimValues(false);
    settings.setNormalizeLineEndingsWithinQuotes(false);
    settings.setQuoteEscapingEnabled(true);
    // A spreadsheet may split on any of the three separators, and so start a formula mid-name.
    settings.setQuotationTriggers(';', '\t', '\r', '\'');
    settings.getFormat().setComment('\0');
    format = new com.univocity.parsers.csv.CsvWriter(settings);
  }

  /** Writes a row: numbers as they are, null as an empty cell, and anything else as text. */
  public void row(@Nullable Object... cells) throws IOException {
    @Nullable Object[] safe = new Object[cells.length];
    for (int i = 0; i < cells.length; i++) {
      Object cell = cells[i];
      safe[i] = cell == null || cell instanceof Number ? cell : CsvText.protect(cell.toString());
    }
    out.write(Objects.requireNonNullElse(format.writeRowToString(safe), ""));
    out.write('\n');
  }

  @Override
  public void flush() throws IOException {
    out.flush();
  }
}
