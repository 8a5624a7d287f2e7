package dev.ventral.internal.baseline;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.SparseArray;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Binary;
import dev.ventral.engine.op.Correlate;
import dev.ventral.engine.op.Reduce;
import dev.ventral.engine.op.Reduction;
import dev.ventral.internal.linalg.Matrix;
import dev.ventral.layer.Training;
import java.util.Arrays;
import java.util.Collections;

/** Visual words on an engine, and Lloyd's k-means to learn them. */
final class Vocabulary {
  private static final int CHUNK = 1024;

  private final Plan products;
  private final Array halfSquares;

  /** Takes words {@code [count, length]}, and the plan that multiplies rows by them. */
  Vocabulary(Array words, Plan products) {
    this.products = products;
    halfSquares = Array.zeros(Shape.of(1, 1, words.shape().rows()));
    for (int at = 0; at < words.data().length; at++) {
      halfSquares.data()[at / words.shape().columns()] += words.data()[at] * words.data()[at] / 2;
    }
  }

  /** Starts from the first samples, which are in random order. An unused word stays where it is. */
  static Array learn(Training training, Array samples, int count, int iterations) {
    Array words = samples.rows(0, count);
    for (int iteration = 1; iteration <= iterations; iteration++) {
      words = means(training.engine(), samples, words);
      training.job().report("learning " + training.layer(), iteration, iterations);
    }
    return words;
  }

  /** Turns a map of descriptors into one of words: 1 for the nearest, or all that tie, else 0. */
  Tensor assign(Scope scope, Tensor descriptors) {
    // The nearest word c has the largest ⟨x, c⟩ − ‖c‖² / 2.
    Tensor offsets = scope.upload(Collections.nCopies(descriptors.items(), halfSquares));
    try (Tensor dots = scope.apply(products, descriptors);
        Tensor scores = scope.apply(Binary.SUBTRACT, dots, offsets)) {
      return scope.apply(
          Binary.AT_LEAST,
          scores,
          scope.apply(new Reduce(Reduction.MAX, Reduce.Axis.COLUMNS), scores));
    }
  }

  private static Array means(Engine engine, Array samples, Array words) {
    int length = words.shape().columns();
    int rows = samples.shape().rows();
    double[] sums = new double[words.data().length];
    int[] members = new int[words.shape().rows()];
    try (Plan products = engine.prepare(Correlate.rowsWith(words))) {
      Vocabulary vocabulary = new Vocabulary(words, products);
      for (int from = 0; from < rows; from += CHUNK) {
        Array chunk = samples.rows(from, Math.min(from + CHUNK, rows));
        try (Scope scope = engine.newScope()) {
          SparseArray nearest =
              vocabulary
                  .assign(scope, scope.upload(chunk.reshape(1, chunk.shape().rows(), length)))
                  .readSparse(0);
          for (int sample = 0; sample < chunk.shape().rows(); sample++) {
            int word = nearest.columns()[nearest.starts()[sample]];
            members[word]++;
            for (int i = 0; i < length; i++) {
              sums[word * length + i] += chunk.data()[sample * length + i];
            }
          }
        }
      }
    }
    Arrays.setAll(
        sums, at -> members[at / length] == 0 ? words.data()[at] : sums[at] / members[at / length]);
    return new Matrix(members.length, length, sums).toArray();
  }
}
