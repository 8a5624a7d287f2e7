package dev.ventral.internal.sparse;

import java.util.HashMap;
import java.util.Map;
import java.util.random.RandomGenerator;

/** Random choices without replacement. */
public final class Draw {
  private Draw() {}

  /**
   * Returns up to {@code count} different numbers below {@code bound}, in random order. A shorter
   * draw from the same stream is the start of a longer one.
   */
  public static int[] distinct(int count, int bound, RandomGenerator random) {
    int[] drawn = new int[Math.min(count, bound)];
    // A Fisher-Yates shuffle that stores only the places it has disturbed.
    Map<Integer, Integer> moved = new HashMap<>();
    for (int i = 0; i < drawn.length; i++) {
      int pick = i + random.nextInt(bound - i);
      drawn[i] = moved.getOrDefault(pick, pick);
      moved.put(pick, moved.getOrDefault(i, i));
      moved.remove(i);
    }
    return drawn;
  }

  /** Shuffles in place. */
  public static void shuffle(int[] values, RandomGenerator random) {
    for (int i = values.length - 1; i > 0; i--) {
      int pick = random.nextInt(i + 1);
      int value = values[pick];
      values[pick] = values[i];
      values[i] = value;
    }
  }
}
