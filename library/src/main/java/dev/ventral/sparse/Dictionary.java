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
   * One round of updating the atoms and coding the signals. Its figures are those of the best
   * dictionary so far, so the last round's describe the result.
   *
   * @param error the squared error of the codes, as a share of the signals' energy
   * @param coherence the mean |cosine| between different atoms
   * @param replaced how many unused or duplicate atoms were replaced
   */
  public record Iteration(double error, double coherence, int replaced) {}
}
