package dev.ventral.internal.jmh;

import java.util.Map;
import java.util.OptionalDouble;

/**
 * One measured line of a table. Every figure is a rate in the row's unit, so more is better.
 *
 * @param twoThreads the rate on two threads, where {@code rate} is that on one
 */
record Row(
    String work,
    String unit,
    double rate,
    OptionalDouble target,
    Map<String, Double> peers,
    OptionalDouble twoThreads) {
  Row(String work, String unit, double rate) {
    this(work, unit, rate, OptionalDouble.empty(), Map.of(), OptionalDouble.empty());
  }

  Row withTarget(double wanted) {
    return new Row(work, unit, rate, OptionalDouble.of(wanted), peers, twoThreads);
  }

  Row withPeers(Map<String, Double> rates) {
    return new Row(work, unit, rate, target, rates, twoThreads);
  }

  Row withTwoThreads(double doubled) {
    return new Row(work, unit, rate, target, peers, OptionalDouble.of(doubled));
  }
}
