package dev.ventral.internal.io;

import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Recognises a row or column of numbers that may label a table's axis, as wavelengths, years and
 * serial numbers do, by how it differs from the other rows or columns.
 */
final class Axes {
  private static final Pattern WHOLE = Pattern.compile("-?\\d+");

  /** Eight random numbers are in order once in 20,160 times. */
  private static final int ORDERED_BY_DESIGN = 8;

  /** Leaves room for steps that were rounded for printing. */
  private static final double STEP_TOLERANCE = 0.02;

  private static final double FAR_LARGER = 10;

  private Axes() {}

  /** Returns whether a line stands out from the others as names would. */
  static boolean couldBeNames(List<String> line, List<List<String>> others) {
    List<List<String>> comparable =
        others.stream().filter(other -> other.size() == line.size() && allNumbers(other)).toList();
    if (comparable.isEmpty() || !allNumbers(line)) {
      return false;
    }
    double[] values = values(line);
    List<double[]> peers = comparable.stream().map(Axes::values).toList();
    boolean whole = line.stream().allMatch(Axes::isWhole);
    boolean wholeAmongDecimals =
        whole && most(comparable, other -> most(other, cell -> !isWhole(cell)));
    if (countsFrom(0, line)) {
      return line.size() > 2 || wholeAmongDecimals;
    }
    boolean larger = line.size() > 1 && isFarLarger(values, peers);
    if (line.size() < 3 || !isOrdered(values)) {
      return (whole && larger) || (line.size() == 2 && wholeAmongDecimals && counts(line));
    }
    return larger
        || wholeAmongDecimals
        || (isEvenlySpaced(values) && !most(peers, Axes::isEvenlySpaced))
        || (line.size() >= ORDERED_BY_DESIGN && !most(peers, Axes::isOrdered));
  }

  /** By default pandas names its columns 0, 1, 2, and never writes floats without a point. */
  static boolean isPandasHeader(List<String> line, List<List<String>> others) {
    return line.size() > 2
        && countsFrom(0, line)
        && others.get(0).stream().noneMatch(Axes::isWhole);
  }

  /** Returns whether the cells count up from 0 or 1. */
  static boolean counts(List<String> line) {
    return countsFrom(0, line) || countsFrom(1, line);
  }

  static boolean isWhole(String cell) {
    return WHOLE.matcher(cell).matches();
  }

  private static boolean countsFrom(int start, List<String> line) {
    return IntStream.range(0, line.size())
        .allMatch(i -> line.get(i).equals(Integer.toString(start + i)));
  }

  private static boolean isOrdered(double[] values) {
    return IntStream.range(1, values.length).allMatch(i -> values[i] > values[i - 1])
        || IntStream.range(1, values.length).allMatch(i -> values[i] < values[i - 1]);
  }

  private static boolean isEvenlySpaced(double[] values) {
    double step = (values[values.length - 1] - values[0]) / (values.length - 1);
    return IntStream.range(1, values.length)
        .allMatch(
            i -> Math.abs(values[i] - values[i - 1] - step) < STEP_TOLERANCE * Math.abs(step));
  }

  private static boolean isFarLarger(double[] values, List<double[]> peers) {
    double largest =
        peers.stream().flatMapToDouble(Arrays::stream).map(Math::abs).max().orElseThrow();
    return Arrays.stream(values).distinct().filter(value -> value > FAR_LARGER * largest).count()
        == values.length;
  }

  private static <T> boolean most(List<T> lines, Predicate<T> test) {
    return 2 * lines.stream().filter(test).count() > lines.size();
  }

  private static boolean allNumbers(List<String> line) {
    return line.stream().allMatch(CsvNumbers::isNumber);
  }

  private static double[] values(List<String> line) {
    return line.stream().mapToDouble(CsvNumbers::valueOf).toArray();
  }
}
