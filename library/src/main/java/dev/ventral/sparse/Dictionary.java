package dev.ventral.sparse;

import dev.ventral.engine.Array;
import java.util.List;

/**
 * Learned atoms, and how the learning went.
 *
 * @param atoms {@code [m, length]}, rows of unit length
 * @param history one entry for each iteration
 */
public record Dictionary(Array atoms, List<Iteration> history) {
  /** Copies the history. */
  public Dictionary {
    history = List.copyOf(history);
  }

  /**
   * One round of coding the signals and updating the atoms.
   *
   * @param error the squared error of the codes, as a share of the signals' energy
   * @param coherence the mean |cosine| between different atoms, after the update
   * @param replaced how many unused or duplicate atoms were replaced
   */
  public record Iteration(double error, double coherence, int replaced) {}
}
