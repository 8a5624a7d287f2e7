package dev.ventral.internal.cpu.coding;

import dev.ventral.internal.cpu.window.Scores;

/** Orthogonal matching pursuit from first correlations and the Gram matrix, for one thread. */
interface Pursuit {
  /** Codes each listed signal. */
  void code(Scores scores, Codes codes);
}
