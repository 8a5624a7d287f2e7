package dev.ventral.internal.graph;

import static dev.ventral.internal.graph.Invariance.ANY_ANGLE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InvarianceTest {
  @Test
  void theFirstViewsAreThePictureAndItsMirrorImage() {
    Array picture = Array.of(Shape.of(2, 3, 1), new float[] {1, 2, 3, 4, 5, 6});
    assertEquals(
        List.of(picture, Array.of(Shape.of(2, 3, 1), new float[] {3, 2, 1, 6, 5, 4})),
        views(Invariance.MIRROR, picture));
  }

  @ParameterizedTest
  @CsvSource({"7,7", "6,9", "8,5", "2,31"})
  void mirroringOrTurningAPictureOnlyReordersItsViews(int height, int width) {
    Array picture = noise(Shape.of(height, width, 3));
    List<Array> views = views(ANY_ANGLE, picture);
    for (Array changed : views(Invariance.QUARTER_TURNS, picture)) {
      List<Array> others = views(ANY_ANGLE, changed);
      for (Array view : views) {
        assertEquals(1, others.stream().filter(other -> alike(view, other)).count());
      }
    }
  }

  @Test
  void anObliqueViewTurnsARampBy45Degrees() {
    Array ramp = Array.zeros(Shape.of(9, 9, 1));
    IntStream.range(0, 81).forEach(at -> ramp.data()[at] = at % 9);
    float[] turned = ANY_ANGLE.view(ramp, 8).data();
    assertEquals(4, turned[4 * 9 + 4], 1e-6);
    assertEquals(4, turned[5 * 9 + 5], 1e-6);
    assertEquals(4 + Math.sqrt(2), turned[3 * 9 + 5], 1e-6);
  }

  @Test
  void restoringKeepsTheSumAndUndoesExactViews() {
    Array picture = noise(Shape.of(6, 11, 2));
    for (int view = 0; view < ANY_ANGLE.views(); view++) {
      Array seen = ANY_ANGLE.view(picture, view);
      Array restored = ANY_ANGLE.restore(seen, view, picture.shape());
      assertEquals(sum(seen), sum(restored), 1e-4);
      assertTrue(view >= Invariance.QUARTER_TURNS.views() || restored.equals(picture));
    }
  }

  private static List<Array> views(Invariance invariance, Array picture) {
    return IntStream.range(0, invariance.views())
        .mapToObj(view -> invariance.view(picture, view))
        .toList();
  }

  private static boolean alike(Array x, Array y) {
    return x.shape().equals(y.shape())
        && IntStream.range(0, x.data().length)
            .allMatch(at -> Math.abs(x.data()[at] - y.data()[at]) < 1e-6);
  }

  private static double sum(Array array) {
    return IntStream.range(0, array.data().length).mapToDouble(at -> array.data()[at]).sum();
  }

  private static Array noise(Shape shape) {
    SplittableRandom random = new SplittableRandom(shape.size());
    Array noise = Array.zeros(shape);
    IntStream.range(0, noise.data().length).forEach(at -> noise.data()[at] = random.nextFloat());
    return noise;
  }
}
