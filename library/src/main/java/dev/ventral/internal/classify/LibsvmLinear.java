package dev.ventral.internal.classify;

import dev.ventral.layer.Layer;

/** The linear classifier as LIBSVM solves it: hinge loss, a bias and one-versus-one votes. */
final class LibsvmLinear {
  private LibsvmLinear() {}

  /** Returns the layer, which standardises its input's elements first. */
  static Layer layer(double c) {
    return new KernelLayer(KernelMachine.LINEAR, c);
  }
}
