package dev.ventral.internal.cli.command;

import dev.ventral.engine.Precision;
import dev.ventral.sparse.Ksvd;
import java.math.BigDecimal;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.TypeConversionException;

/** Reads the values of flags, and refuses them in a user's words rather than Java's. */
public final class FlagConverters {
  static final Path STANDARD_INPUT = Path.of("-");

  private FlagConverters() {}

  public static void register(CommandLine parser) {
    parser
        .registerConverter(Path.class, FlagConverters::path)
        .registerConverter(int.class, text -> whole(text, BigDecimal::intValueExact))
        .registerConverter(Integer.class, text -> whole(text, BigDecimal::intValueExact))
        .registerConverter(long.class, text -> whole(text, BigDecimal::longValueExact))
        .registerConverter(Long.class, text -> whole(text, BigDecimal::longValueExact))
        .registerConverter(
            double.class, text -> number(text, "a number, such as 0.1").doubleValue())
        .registerConverter(Precision.class, text -> choice(text, Precision.values()))
        .registerConverter(Ksvd.Update.class, text -> choice(text, Ksvd.Update.values()));
  }

  /** Reads the name of a file, which a closing slash would make a folder's. */
  static final class FileName implements CommandLine.ITypeConverter<Path> {
    @Override
    public Path convert(String text) {
      if (text.endsWith("/") || text.endsWith(java.io.File.separator)) {
        throw new TypeConversionException("'%s' is a folder; name a file in it".formatted(text));
      }
      return path(text);
    }
  }

  /** Reads a path, or {@code -} as {@link #STANDARD_INPUT}. */
  static final class PathOrStandardInput implements CommandLine.ITypeConverter<Path> {
    @Override
    public Path convert(String text) {
      return text.equals("-") ? STANDARD_INPUT : path(text);
    }
  }

  /** Refuses the empty path, which an unset shell variable gives and Java takes for ".". */
  private static Path path(String text) {
    if (text.isBlank()) {
      throw new TypeConversionException("the path is empty");
    }
    if (text.equals("-")) {
      throw new TypeConversionException(
          "standard input and output cannot stand for files; name one");
    }
    try {
      return Path.of(text);
    } catch (InvalidPathException e) {
      throw new TypeConversionException(
          "'%s' is not a path here: %s".formatted(text, e.getReason()));
    }
  }

  private static <T> T whole(String text, Function<BigDecimal, T> exactly) {
    try {
      return exactly.apply(number(text, "a whole number"));
    } catch (ArithmeticException e) {
      throw new TypeConversionException("'%s' is too large, or has a fraction".formatted(text));
    }
  }

  /** Takes 100_000 and 1e5, as a recipe does. */
  private static BigDecimal number(String text, String wanted) {
    try {
      return new BigDecimal(text.strip().replace("_", ""));
    } catch (NumberFormatException e) {
      throw new TypeConversionException("'%s' is not %s".formatted(text, wanted));
    }
  }

  private static <T extends Enum<T>> T choice(String text, T[] choices) {
    List<String> names =
        Stream.of(choices).map(choice -> choice.name().toLowerCase(Locale.ROOT)).toList();
    int index = names.indexOf(text.toLowerCase(Locale.ROOT));
    if (index < 0) {
      throw new TypeConversionException(
          "choose %s, not '%s'".formatted(String.join(" or ", names), text));
    }
    return choices[index];
  }
}
