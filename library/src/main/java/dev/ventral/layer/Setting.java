package dev.ventral.layer;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One setting of a layer type or experiment, declared once with its default, range and help.
 *
 * @param <T> the type of its value
 */
public final class Setting<T> {
  private static final String NONE = "none";

  private static final String PATH = "a path";

  private final String name;
  private final Object fallback;
  private final String range;
  private final String help;
  private final Function<Object, Optional<T>> reader;

  private Setting(
      String name,
      Object fallback,
      String range,
      String help,
      Function<Object, Optional<T>> reader) {
    this.name = name;
    this.fallback = fallback;
    this.range = range;
    this.help = help;
    this.reader = reader;
  }

  /** Declares a whole number from {@code min} to {@code max}. */
  public static Setting<Integer> integer(String name, int fallback, int min, int max, String help) {
    return new Setting<>(
        name,
        fallback,
        "a whole number from %d to %d".formatted(min, max),
        help,
        given -> whole(given, min, max));
  }

  /** Declares a whole number that may also be {@code none}. */
  public static Setting<OptionalInt> integerOrNone(
      String name, OptionalInt fallback, int min, int max, String help) {
    return new Setting<>(
        name,
        plain(fallback),
        "a whole number from %d to %d, or none".formatted(min, max),
        help,
        given ->
            NONE.equalsIgnoreCase(text(given))
                ? Optional.of(OptionalInt.empty())
                : whole(given, min, max).map(OptionalInt::of));
  }

  /** Declares a list of one or more whole numbers, each from {@code min} to {@code max}. */
  public static Setting<List<Integer>> integers(
      String name, List<Integer> fallback, int min, int max, String help) {
    return new Setting<>(
        name,
        List.copyOf(fallback),
        "a list of whole numbers from %d to %d".formatted(min, max),
        help,
        given -> {
          String[] items = text(given).replaceAll("^\\[|]$", "").split(",", -1);
          List<Integer> values =
              Stream.of(items).flatMap(item -> whole(item, min, max).stream()).toList();
          return Optional.of(values).filter(read -> read.size() == items.length);
        });
  }

  /** Declares a number from {@code min} to {@code max}. */
  public static Setting<Double> number(
      String name, double fallback, double min, double max, String help) {
    return new Setting<>(
        name,
        fallback,
        "a number from %s to %s".formatted(min, max),
        help,
        given -> decimal(given, min, max));
  }

  /** Declares a setting that is true or false. */
  public static Setting<Boolean> flag(String name, boolean fallback, String help) {
    return new Setting<>(
        name,
        fallback,
        "true or false",
        help,
        given -> among(given, List.of("true", "false")).map(Boolean::valueOf));
  }

  /** Declares a choice among lower-case words, of which the first is the default. */
  public static Setting<String> choice(String name, List<String> choices, String help) {
    List<String> words = List.copyOf(choices);
    return new Setting<>(
        name,
        words.get(0),
        "one of " + String.join(", ", words),
        help,
        given -> among(given, words));
  }

  /**
   * Declares the path of a file or folder to learn from. It is empty by default, and no model keeps
   * it.
   */
  public static Setting<String> path(String name, String help) {
    return new Setting<>(name, "", PATH, help, given -> Optional.of(given.toString()));
  }

  /** Declares free text. */
  public static Setting<String> text(String name, String fallback, String help) {
    return new Setting<>(name, fallback, "text", help, given -> Optional.of(given.toString()));
  }

  /** Returns the key in a recipe. */
  public String name() {
    return name;
  }

  /** Describes the values that are allowed. */
  public String range() {
    return range;
  }

  /** Returns whether the value is a {@link #path}. */
  public boolean isPath() {
    return range.equals(PATH);
  }

  /** Says what the setting does. */
  public String help() {
    return help;
  }

  /** Returns the value used when none is given, as it is written in a recipe. */
  public Object fallback() {
    return fallback;
  }

  /** Reads a value from TOML or JSON, or as typed on a command line. */
  T read(String owner, Object given) {
    return reader
        .apply(given)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "%s.%s must be %s, not '%s'".formatted(owner, name, range, given)));
  }

  /** Returns a value as TOML and JSON can hold it. */
  static Object plain(Object value) {
    if (value instanceof OptionalInt optional) {
      return optional.isPresent() ? (Object) optional.getAsInt() : NONE;
    }
    return value;
  }

  private static Optional<Integer> whole(Object given, int min, int max) {
    return decimal(given, min, max)
        .filter(value -> value == Math.rint(value))
        .map(Double::intValue);
  }

  private static Optional<Double> decimal(Object given, double min, double max) {
    try {
      return Optional.of(Double.valueOf(text(given).replace("_", "")))
          .filter(value -> value >= min && value <= max);
    } catch (NumberFormatException e) {
      return Optional.empty();
    }
  }

  private static Optional<String> among(Object given, List<String> words) {
    return Optional.of(text(given).toLowerCase(Locale.ROOT)).filter(words::contains);
  }

  private static String text(Object given) {
    return given.toString().strip();
  }
}
