package dev.ventral.internal.sparse;

import dev.ventral.engine.Array;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * How far learning has come. This is its whole state, so a run that is resumed from any iteration
 * gives the same bits.
 *
 * @param best the atoms with the lowest objective so far
 * @param objective its value for them
 * @param latest the atoms that the next iteration starts from
 */
public record LearnedAtoms(Array best, float objective, Array latest, List<Step> history) {
  /** Copies the history. */
  public LearnedAtoms {
    history = List.copyOf(history);
  }

  /**
   * One iteration: the relative squared error and the coherence of the best atoms after it, and how
   * many atoms it replaced.
   */
  public record Step(float error, float coherence, int replaced) {}

  /** Returns the state before the first iteration. */
  public static LearnedAtoms startingFrom(Array atoms) {
    return new LearnedAtoms(atoms, Float.POSITIVE_INFINITY, atoms, List.of());
  }

  /** Returns the state that {@link #checkpoint} gave. */
  public static LearnedAtoms resumed(Map<String, Array> arrays) {
    Array best = Objects.requireNonNull(arrays.get("atoms"));
    Array history = Objects.requireNonNull(arrays.get("history"));
    Array objective = arrays.get("objective");
    return new LearnedAtoms(
        best,
        objective == null ? Float.POSITIVE_INFINITY : objective.get(0, 0),
        arrays.getOrDefault("latest", best),
        IntStream.range(0, history.shape().rows())
            .mapToObj(history::row)
            .map(step -> new Step(step[0], step[1], (int) step[2]))
            .toList());
  }

  /** Returns the arrays that a model keeps. */
  public Map<String, Array> arrays() {
    float[][] steps =
        history.stream()
            .map(step -> new float[] {step.error, step.coherence, step.replaced})
            .toArray(float[][]::new);
    return Map.of("atoms", best, "history", Array.ofRows(steps));
  }

  /** Returns the arrays from which learning can go on. */
  public Map<String, Array> checkpoint() {
    Map<String, Array> arrays = new HashMap<>(arrays());
    arrays.put("objective", Array.ofRows(new float[] {objective}));
    if (!latest.equals(best)) {
      arrays.put("latest", latest);
    }
    return arrays;
  }
}
