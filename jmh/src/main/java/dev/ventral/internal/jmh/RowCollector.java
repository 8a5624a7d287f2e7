package dev.ventral.internal.jmh;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Measures rows one by one. A row that fails is reported, and does not cost the others. */
final class RowCollector {
  /** The share of the median that the slowest start should reach. */
  private static final double STEADY = 0.85;

  private final Pattern wanted;
  private final boolean threaded;
  private final List<Row> rows = new ArrayList<>();
  private final List<String> failures = new ArrayList<>();
  private double twoThreadGoal;

  /** Measures a row, given its name. */
  interface Measurement {
    Row of(String work) throws IOException;
  }

  /**
   * Starts with no rows.
   *
   * @param wanted finds the names of the rows to measure
   * @param threaded whether rates are for one thread and for two
   */
  RowCollector(Pattern wanted, boolean threaded) {
    this.wanted = wanted;
    this.threaded = threaded;
  }

  /** Measures a row, if it is wanted. */
  void measure(String work, Measurement measurement) {
    if (wanted.matcher(work).find()) {
      try {
        add(measurement.of(work));
      } catch (IOException | RuntimeException e) {
        failures.add(work);
        new IllegalStateException(work + " failed", e).printStackTrace();
      }
    }
  }

  /** Adds a row and shows it at once, so that a run that is cut short has not been for nothing. */
  Row add(Row row) {
    rows.add(row);
    System.err.println(line(cells(row)));
    return row;
  }

  /** Sets what a second thread should multiply the rate by, in each row that has a target. */
  void expectOfTwoThreads(double gain) {
    twoThreadGoal = gain;
  }

  List<Row> rows() {
    return rows;
  }

  boolean complete() {
    return failures.isEmpty();
  }

  String markdown() {
    List<String> header =
        new ArrayList<>(
            List.of(
                "Work",
                "Unit",
                threaded ? "One thread" : "Rate",
                "Target",
                "Ratio to target",
                "Peer's rate (our ratio to it)"));
    if (threaded) {
      header.add(3, "Slowest start");
      header.add("Two threads (ratio to one)");
    }
    Stream<List<String>> top = Stream.of(header, Collections.nCopies(header.size(), "---"));
    return Stream.of(
            top,
            rows.stream().map(this::cells),
            failures.stream().map(work -> List.of(work, "", "failed")))
        .flatMap(lines -> lines)
        .map(RowCollector::line)
        .collect(Collectors.joining("\n", "", "\n"));
  }

  private List<String> cells(Row row) {
    List<String> cells = new ArrayList<>(List.of(row.work(), row.unit(), number(row.rate())));
    cells.add(row.target().isPresent() ? number(row.target().getAsDouble()) : "");
    cells.add(row.target().isPresent() ? ratio(row.rate() / row.target().getAsDouble(), 1) : "");
    cells.add(
        row.peers().entrySet().stream()
            .map(
                peer ->
                    "%s %s (%s)"
                        .formatted(
                            peer.getKey(),
                            number(peer.getValue()),
                            ratio(row.rate() / peer.getValue(), 1)))
            .collect(Collectors.joining(", ")));
    if (threaded) {
      double two = row.twoThreads().orElse(0);
      double goal = row.target().isPresent() ? twoThreadGoal : 0;
      cells.add(
          3,
          row.slowest().isPresent() ? ratio(row.slowest().getAsDouble() / row.rate(), STEADY) : "");
      cells.add(two > 0 ? "%s (%s)".formatted(number(two), ratio(two / row.rate(), goal)) : "");
    }
    return cells;
  }

  static String line(List<String> cells) {
    return "| " + String.join(" | ", cells) + " |";
  }

  /** Writes three significant digits. */
  static String number(double value) {
    BigDecimal rounded = BigDecimal.valueOf(value).round(new MathContext(3));
    int decimals = Math.max(rounded.scale() + 3 - rounded.precision(), 0);
    return String.format(Locale.ROOT, "%,." + decimals + "f", rounded);
  }

  private static String ratio(double ratio, double goal) {
    return number(ratio) + "×" + (ratio < goal ? " **short**" : "");
  }
}
