package dev.ventral.internal.layer;

import dev.ventral.engine.Array;
import dev.ventral.internal.linalg.Matrix;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Reads the arrays that a layer learned, which may come from a damaged model file. */
public final class Learned {
  private Learned() {}

  /** Returns the array of this name, or says that the model lacks it. */
  public static Array array(Map<String, Array> learned, String name) {
    Array array = learned.get(name);
    if (array == null) {
      throw new IllegalArgumentException(
          "the model lacks the array '%s' among %s; train it again"
              .formatted(name, learned.keySet()));
    }
    return array;
  }

  /** Returns the arrays named by a prefix and 0, 1 and so on, of which there is at least one. */
  public static List<Array> numbered(Map<String, Array> learned, String prefix) {
    List<Array> arrays = new ArrayList<>();
    do {
      arrays.add(array(learned, prefix + arrays.size()));
    } while (learned.containsKey(prefix + arrays.size()));
    return arrays;
  }

  /** Returns whole numbers as an array that a model can keep. */
  public static Array ofIntegers(IntStream integers) {
    double[] values = integers.asDoubleStream().toArray();
    return new Matrix(1, values.length, values).toArray();
  }

  /** Returns the whole numbers in the array of this name. */
  public static int[] integers(Map<String, Array> learned, String name) {
    float[] values = array(learned, name).data();
    return IntStream.range(0, values.length).map(i -> (int) values[i]).toArray();
  }
}
