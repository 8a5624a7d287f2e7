package dev.ventral.internal.classify;

import dev.ventral.engine.Array;
import dev.ventral.internal.layer.Learned;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;

/** Turns an image's kernel values against some stored vectors into one score for each class. */
interface DecisionFunction {
  float[] scores(float[] kernelValues);

  /** Returns what a model keeps. Which arrays there are tells the rules apart. */
  Map<String, Array> arrays();

  static DecisionFunction from(Map<String, Array> learned) {
    Array biases = Learned.array(learned, "biases");
    Array coefficients = learned.get("coefficients");
    Array labels = learned.get("labels");
    if (coefficients == null) {
      return new Vote(biases);
    }
    return labels == null
        ? new OneVersusRest(coefficients, biases)
        : new OneVersusOne(labels, coefficients, biases);
  }

  static void addScaled(float factor, float[] row, float[] sum) {
    for (int i = 0; i < sum.length; i++) {
      sum[i] += factor * row[i];
    }
  }

  static Array rows(Array matrix, int[] kept) {
    return Array.ofRows(Arrays.stream(kept).mapToObj(matrix::row).toArray(float[][]::new));
  }

  static Array columns(Array row, int[] kept) {
    return rows(row.reshape(row.data().length, 1), kept).reshape(1, kept.length);
  }

  /** A rule whose stored vectors are the training vectors. */
  interface Dual extends DecisionFunction {
    /** Returns one row of dual coefficients for each training vector. */
    Array coefficients();

    /** Returns the same rule over only these vectors, which include all the support vectors. */
    Dual restrictedTo(int[] vectors);

    /** Returns the support vectors' numbers, and always the first vector's so that there is one. */
    default int[] supports() {
      int[] starts = coefficients().sparse().starts();
      return IntStream.range(0, starts.length - 1)
          .filter(vector -> vector == 0 || starts[vector + 1] > starts[vector])
          .toArray();
    }
  }
}
