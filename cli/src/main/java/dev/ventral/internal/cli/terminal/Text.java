package dev.ventral.internal.cli.terminal;

import dev.ventral.dataset.CsvWriter;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Numbers, names and tables as a terminal shows them, alike in every locale. */
public final class Text {
  private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

  private Text() {}

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not a dependency.
  public static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }

  /** Returns "1 image", "2 images" or "2 classes". */
  public static String count(long count, String noun) {
    return format("%,d %s%s", count, noun, count == 1 ? "" : noun.endsWith("s") ? "es" : "s");
  }

  public static String duration(double seconds) {
    long whole = Math.round(seconds);
    if (whole < 60) {
      return format(seconds < 10 ? "%.1f s" : "%.0f s", seconds);
    }
    return whole < 3600
        ? format("%d min %02d s", whole / 60, whole % 60)
        : format("%d h %02d min", whole / 3600, whole / 60 % 60);
  }

  /** Spells out control characters, so that a name cannot break a line or drive the terminal. */
  public static String printable(String text) {
    return CONTROL
        .matcher(text)
        .replaceAll(
            control ->
                Matcher.quoteReplacement(format("\\x%02x", (int) control.group().charAt(0))));
  }

  /** Returns a value without the digits that widening it from float32 added, or null for none. */
  public static @Nullable Float float32(OptionalDouble value) {
    return value.isPresent() ? (float) value.getAsDouble() : null;
  }

  /** Returns "score 0.41, confidence 0.97", or the score alone. */
  public static String scoreAndConfidence(double score, OptionalDouble confidence) {
    return format("score %.2f", score)
        + (confidence.isEmpty() ? "" : format(", confidence %.2f", confidence.getAsDouble()));
  }

  /** Returns one line of CSV, in which null is an empty cell. */
  public static String csvRow(@Nullable Object... cells) {
    StringWriter line = new StringWriter();
    try {
      CsvWriter csv = new CsvWriter(line);
      csv.row(cells);
      csv.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return line.toString();
  }

  /** Lines up rows of equal length in columns. */
  public static String table(List<List<String>> rows) {
    List<List<String>> cells =
        rows.stream().map(row -> row.stream().map(Text::printable).toList()).toList();
    int[] widths = new int[rows.isEmpty() ? 0 : rows.get(0).size()];
    Arrays.setAll(
        widths, column -> cells.stream().mapToInt(row -> row.get(column).length()).max().orElse(0));
    StringBuilder table = new StringBuilder();
    for (List<String> row : cells) {
      StringBuilder line = new StringBuilder();
      for (int column = 0; column < widths.length; column++) {
        line.append(row.get(column))
            .append(" ".repeat(widths[column] + 2 - row.get(column).length()));
      }
      table.append(line.toString().stripTrailing()).append('\n');
    }
    return table.toString();
  }
}
