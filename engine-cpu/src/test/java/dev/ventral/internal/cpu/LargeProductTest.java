package dev.ventral.internal.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineOptions;
import dev.ventral.engine.Engines;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.MatMul;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Products of several blocks, whose size follows the number of threads. */
class LargeProductTest {
  @ParameterizedTest
  @CsvSource({
    "false, false, 1070, 19, 533, false",
    "true, true, 401, 390, 275, false",
    "false, true, 1061, 11, 1061, true",
    "true, false, 545, 389, 545, true"
  })
  void areRightAndHaveTheSameBitsOnAnyThreads(
      boolean leftTurned, boolean rightTurned, int rows, int depth, int columns, boolean gram) {
    MatMul op = new MatMul(leftTurned, rightTurned);
    Array left = leftTurned ? Inputs.noise(1, depth, rows) : Inputs.noise(1, rows, depth);
    Array right =
        gram
            ? left
            : rightTurned ? Inputs.noise(1, columns, depth) : Inputs.noise(1, depth, columns);
    float[] expected = product("reference", 1, op, left, right);

    float[] values = product("cpu", 1, op, left, right);

    assertThat(IntStream.range(0, rows * columns))
        .allMatch(i -> Math.abs(values[i] - expected[i]) < 1e-4);
    for (int threads : new int[] {2, 3, 16}) {
      assertThat(Arrays.mismatch(product("cpu", threads, op, left, right), values))
          .as("the first difference on %d threads", threads)
          .isEqualTo(-1);
    }
  }

  private static float[] product(String name, int threads, MatMul op, Array left, Array right) {
    try (Engine engine = Engines.open(name, EngineOptions.defaults().withThreads(threads));
        Scope scope = engine.newScope()) {
      Tensor result = scope.apply(op, scope.upload(left), scope.upload(right));
      return result.read(0).data();
    }
  }
}
