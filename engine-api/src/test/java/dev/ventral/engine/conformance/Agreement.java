package dev.ventral.engine.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.engine.Array;
import dev.ventral.engine.HostArray;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Says whether one item's outputs are close enough to those of {@code reference}. */
@FunctionalInterface
interface Agreement {
  /** For results that are copied or chosen, and so never rounded. */
  Agreement EXACT = withinEach(0);

  /** For a few float32 steps, each of which may be a couple of ulps out. */
  Agreement ROUNDED = withinEach(2e-6);

  /** For sums, whose error follows the size of their terms and not of the result. */
  Agreement SUMMED = withinLargest(2e-5);

  void check(List<HostArray> inputs, List<Array> expected, List<Array> actual);

  /** Allows each value an error relative to itself. */
  static Agreement withinEach(double share) {
    return eachOutput(expected -> index -> share * Math.abs(expected.data()[index]));
  }

  /** Allows each value an error relative to the largest of its array. */
  static Agreement withinLargest(double share) {
    return eachOutput(
        expected -> {
          double largest =
              IntStream.range(0, expected.data().length)
                  .mapToDouble(index -> Math.abs(expected.data()[index]))
                  .filter(Double::isFinite)
                  .max()
                  .orElse(0);
          return index -> share * largest;
        });
  }

  static Agreement withinAbsolute(double error) {
    return eachOutput(expected -> index -> error);
  }

  /** Like equality of bits, but for the sign of zero and the payload of NaN. */
  static void assertSameValues(Array actual, Array expected) {
    assertClose(actual, expected, index -> 0);
  }

  /** Requires NaN and infinities to match, and other values to lie within a tolerance. */
  static void assertClose(Array actual, Array expected, IntToDoubleFunction tolerance) {
    assertThat(actual.shape()).isEqualTo(expected.shape());
    for (int index = 0; index < expected.data().length; index++) {
      float wanted = expected.data()[index];
      float got = actual.data()[index];
      boolean close =
          Float.isFinite(wanted)
              ? Math.abs((double) got - wanted) <= tolerance.applyAsDouble(index)
              : Float.compare(got, wanted) == 0;
      if (!close) {
        int columns = expected.shape().columns();
        throw new AssertionError(
            "row %d, column %d of %s is %s, not %s"
                .formatted(index / columns, index % columns, expected.shape(), got, wanted));
      }
    }
  }

  private static Agreement eachOutput(Function<Array, IntToDoubleFunction> tolerances) {
    return (inputs, expected, actual) -> {
      for (int output = 0; output < expected.size(); output++) {
        Array wanted = expected.get(output);
        assertClose(actual.get(output), wanted, tolerances.apply(wanted));
      }
    };
  }
}
