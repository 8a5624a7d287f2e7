package dev.ventral.internal.io;

import java.util.regex.Pattern;

/**
 * Keeps text from being taken for a formula, or losing its outer spaces, in a way that can be
 * undone: such text gets a leading apostrophe, as does any that would look as if it had got one.
 */
public final class CsvText {
  private static final Pattern SIGNED_NUMBER = Pattern.compile("[+-]\\d+(\\.\\d+)?");
  private static final String FORMULA_STARTS = "=+-@\uff1d\uff0b\uff0d\uff20";

  private CsvText() {}

  /** Returns the cell that stands for this text, before any quoting. */
  public static String protect(String text) {
    return needsProtection(text) ? "'" + text : text;
  }

  /** Returns the text that a cell stands for, without the spaces that people leave round it. */
  static String restore(String cell) {
    return cell.startsWith("'") && needsProtection(cell.substring(1))
        ? cell.substring(1)
        : strip(cell);
  }

  private static boolean needsProtection(String text) {
    int start = 0;
    while (text.startsWith("'", start)) {
      start++;
    }
    String rest = text.substring(start);
    return !strip(rest).equals(rest)
        || (!rest.isEmpty()
            && FORMULA_STARTS.indexOf(rest.charAt(0)) >= 0
            && !SIGNED_NUMBER.matcher(rest).matches());
  }

  private static String strip(String text) {
    int from = 0;
    int to = text.length();
    while (from < to && isPadding(text.charAt(from))) {
      from++;
    }
    while (from < to && isPadding(text.charAt(to - 1))) {
      to--;
    }
    return text.substring(from, to);
  }

  private static boolean isPadding(char c) {
    return c <= ' ' || c == '\ufeff' || Character.isSpaceChar(c);
  }
}
