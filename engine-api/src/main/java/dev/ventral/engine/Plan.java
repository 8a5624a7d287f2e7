package dev.ventral.engine;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** An operation made ready for one engine. Immutable, and shared freely between threads. */
public interface Plan extends AutoCloseable {
  /** Returns the operation that this plan runs. */
  Op op();

  /**
   * Checks a batch against the operation, and returns for each item the shape of each output.
   *
   * @throws IllegalArgumentException if the inputs differ in their number of items, or do not suit
   */
  default List<List<Shape>> outputShapes(Tensor... inputs) {
    List<Integer> counts = Stream.of(inputs).map(Tensor::items).distinct().toList();
    if (counts.size() != 1) {
      throw new IllegalArgumentException(
          "%s needs inputs with one number of items, not %s".formatted(op(), counts));
    }
    return IntStream.range(0, counts.get(0))
        .mapToObj(item -> Stream.of(inputs).map(input -> input.shapes().get(item)).toList())
        .map(op()::outputShapes)
        .toList();
  }

  /** Frees what was prepared. Runs that have already been started still finish correctly. */
  @Override
  void close();
}
