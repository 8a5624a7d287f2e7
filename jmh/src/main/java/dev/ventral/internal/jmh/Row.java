package dev.ventral.internal.jmh;

import java.util.Arrays;
import java.util.Map;
import java.util.OptionalDouble;

/**
 * One measured line of a table. Every figure is a rate in the row's unit, so more is better.
 *
 * @param slowest the least rate of several starts of the JVM, where {@code rate} is their median
 * @param twoThreads the rate on two threads, where {@code rate} is that on one
 */
record Row(
    String work,
    String unit,
    double rate,
    OptionalDouble slowest,
    OptionalDouble target,
    Map<String, Double> peers,
    OptionalDouble twoThreads) {
  Row(String work, String unit, double rate) {
    this(
        work,
        unit,
        rate,
        OptionalDouble.empty(),
        OptionalDouble.empty(),
        Map.of(),
        OptionalDouble.empty());
  }

  static Row ofStarts(String work, String unit, double... rates) {
    OptionalDouble slowest = rates.length > 1 ? Arrays.stream(rates).min() : OptionalDouble.empty();
    return new Row(
        work,
        unit,
        median(rates),
        slowest,
        OptionalDouble.empty(),
        Map.of(),
        OptionalDouble.empty());
  }

  static double median(double... values) {
    double[] sorted = Arrays.stream(values).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  Row withTarget(double wanted) {
    return new Row(work, unit, rate, slowest, OptionalDouble.of(wanted), peers, twoThreads);
  }

  Row withPeers(Map<String, Double> rates) {
    return new Row(work, unit, rate, slowest, target, rates, twoThreads);
  }

  Row withTwoThreads(double doubled) {
    return new Row(work, unit, rate, slowest, target, peers, OptionalDouble.of(doubled));
  }
}
