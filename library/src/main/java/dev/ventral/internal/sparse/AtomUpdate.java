package dev.ventral.internal.sparse;

import dev.ventral.engine.Array;
import dev.ventral.engine.Tensor;

/** One iteration's improvement of the atoms: it sees each coded chunk, then gives new atoms. */
interface AtomUpdate extends AutoCloseable {
  /** Takes in one chunk. The tensors may be closed afterwards. */
  void observe(Tensor signals, Tensor codes);

  /** Returns how many samples use each atom. */
  float[] users();

  /** Returns better atoms, given λ, the weight of Σ|dᵢᵀdⱼ|. */
  Tensor improve(Array atoms, double penalty);

  @Override
  void close();
}
