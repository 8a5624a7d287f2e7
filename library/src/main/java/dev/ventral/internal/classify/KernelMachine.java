package dev.ventral.internal.classify;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.Shape;
import dev.ventral.job.Job;
import java.util.Arrays;
import java.util.List;

/** The classifiers that learn from a kernel matrix. All expect standardised elements. */
public enum KernelMachine {
  /** LIBSVM, one-versus-one on ⟨x, y⟩. */
  LINEAR_PAIRS,
  /** The squared hinge, one-versus-rest on ⟨x, y⟩ / length, as the layer {@code linear} learns. */
  LINEAR,
  /** LIBSVM, one-versus-one on exp(−‖x − y‖² / length). */
  RBF_PAIRS,
  /** The squared hinge, one-versus-rest on exp(−‖x − y‖² / 4 length). */
  RBF,
  /**
   * The squared hinge, one-versus-rest on a learned mixture of linear and RBF kernels of each
   * feature.
   */
  MKL;

  /** Trains on the products of the training vectors with themselves. */
  public KernelSvm train(
      Job job, Engine engine, List<Products> features, int[] labels, int classes, double c) {
    if (this == MKL) {
      return MultipleKernels.train(job, engine, features, labels, classes, c);
    }
    List<Products> whole = List.of(Products.joined(features));
    float perElement = 1f / whole.get(0).length();
    KernelFunction kernel =
        switch (this) {
          case LINEAR_PAIRS -> KernelFunction.LINEAR;
          case LINEAR -> KernelFunction.LINEAR.scaled(perElement);
          case RBF -> new KernelFunction(0, perElement / 4, 1);
          default -> new KernelFunction(0, perElement, 1);
        };
    return KernelSvm.of(List.of(kernel), whole, solve(job, kernel.gram(whole), labels, classes, c));
  }

  /** Trains again without each fold, on a trained machine's kernel, and scores that fold. */
  HeldOut holdOut(
      Job job, KernelSvm trained, List<Products> features, Examples examples, double c) {
    Array gram = trained.kernelValues(features);
    return HeldOut.inFolds(
        examples,
        Examples.FOLDS,
        job,
        (training, test) -> {
          DecisionFunction function =
              solve(
                  job,
                  select(gram, training, training),
                  examples.labelsOf(training),
                  examples.classes(),
                  c);
          return Arrays.stream(test)
              .mapToObj(row -> function.scores(select(gram, new int[] {row}, training).data()))
              .toList();
        });
  }

  /** Refuses a problem whose kernel matrices cannot fit in the heap. */
  void checkRoom(int features, int[] labels, int classes) {
    switch (this) {
      case MKL ->
          Libsvm.checkRoom(labels.length, features * (MultipleKernels.PER_FEATURE + 1) + 3, 0);
      case LINEAR_PAIRS, RBF_PAIRS ->
          Libsvm.checkRoom(labels.length, 3, OneVersusOne.largestPair(labels, classes));
      case LINEAR, RBF -> Libsvm.checkRoom(labels.length, 4, 0);
    }
  }

  private DecisionFunction.Dual solve(Job job, Array gram, int[] labels, int classes, double c) {
    return switch (this) {
      case LINEAR_PAIRS, RBF_PAIRS -> OneVersusOne.train(job, gram, labels, classes, c);
      case LINEAR, RBF, MKL -> OneVersusRest.train(job, gram, labels, classes, c);
    };
  }

  private static Array select(Array matrix, int[] rows, int[] columns) {
    Array part = Array.zeros(Shape.of(rows.length, columns.length));
    for (int i = 0; i < rows.length; i++) {
      int start = rows[i] * matrix.shape().columns();
      for (int j = 0; j < columns.length; j++) {
        part.data()[i * columns.length + j] = matrix.data()[start + columns[j]];
      }
    }
    return part;
  }
}
