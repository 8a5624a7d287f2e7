package dev.ventral.internal.classify;

import dev.ventral.engine.Engine;
import dev.ventral.job.Job;
import java.util.List;

/** The classifiers that LIBSVM solves. All expect standardised elements. */
public enum KernelMachine {
  /** One-versus-one on ⟨x, y⟩. */
  LINEAR,
  /** One-versus-one on exp(−‖x − y‖² / length). */
  RBF,
  /** One-versus-rest on a learned mixture of linear and RBF kernels of each feature. */
  MKL;

  /** Trains on the products of the training vectors with themselves. */
  public KernelSvm train(
      Job job, Engine engine, List<Products> features, int[] labels, int classes, double c) {
    if (this == MKL) {
      return MultipleKernels.train(job, engine, features, labels, classes, c);
    }
    List<Products> whole = List.of(Products.joined(features));
    KernelFunction kernel =
        this == LINEAR
            ? KernelFunction.LINEAR
            : new KernelFunction(0, 1f / whole.get(0).length(), 1);
    return KernelSvm.of(
        List.of(kernel), whole, OneVersusOne.train(job, kernel.gram(whole), labels, classes, c));
  }

  /** Refuses a problem whose kernel matrices cannot fit in the heap. */
  void checkRoom(int features, int[] labels, int classes) {
    if (this == MKL) {
      Libsvm.checkRoom(
          labels.length, features * (MultipleKernels.PER_FEATURE + 1) + 1, labels.length);
    } else {
      Libsvm.checkRoom(labels.length, 2, OneVersusOne.largestPair(labels, classes));
    }
  }
}
