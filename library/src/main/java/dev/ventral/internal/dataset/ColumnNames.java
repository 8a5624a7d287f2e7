package dev.ventral.internal.dataset;

import java.util.Locale;
import java.util.regex.Pattern;

/** What the name of a list's column says about it. */
final class ColumnNames {
  private static final Pattern PATHS =
      Pattern.compile(
          "(path|file|image|img|fname|fullpath|(file|image|img)(path|name)|imagefile(name)?)s?");
  private static final Pattern IDS = Pattern.compile("((image|img|file|photo)?id|idcode)s?");
  private static final Pattern LABELS =
      Pattern.compile("labels?|class|category|(label|class|category)names?");
  private static final Pattern LIKE_LABELS =
      Pattern.compile(".*(label|class|categor|target|diagnos).*");
  private static final Pattern INDEX = Pattern.compile("index|unnamed:0");

  private ColumnNames() {}

  static boolean isOfPaths(String name) {
    return PATHS.matcher(simplified(name)).matches();
  }

  static boolean isOfImages(String name) {
    return isOfPaths(name) || IDS.matcher(simplified(name)).matches();
  }

  static boolean isOfLabels(String name) {
    return LABELS.matcher(simplified(name)).matches();
  }

  /** Returns whether numbers under this name may well be classes. */
  static boolean suggestsLabels(String name) {
    return LIKE_LABELS.matcher(simplified(name)).matches();
  }

  static boolean isOfRowNumbers(String name) {
    return INDEX.matcher(simplified(name)).matches();
  }

  /** Drops case, spaces and underscores. */
  static String simplified(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[\\s_.#-]", "");
  }
}
