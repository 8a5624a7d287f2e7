package dev.ventral.internal.sparse;

import dev.ventral.engine.Tensor;

/** One iteration's improvement of the atoms: it sees each coded chunk, then gives new atoms. */
interface AtomUpdate {
  /** Takes in one chunk. The tensors may be closed afterwards. */
  default void observe(Tensor signals, Tensor codes) {}

  /** Returns better atoms, given their coding and λ, the weight of Σ|dᵢᵀdⱼ|. */
  Tensor improve(AtomSet atoms, CodingPass pass, double penalty);
}
