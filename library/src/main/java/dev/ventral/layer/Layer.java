package dev.ventral.layer;

import dev.ventral.engine.Array;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import java.util.Map;
import java.util.function.Function;

/**
 * A layer type with its settings chosen. It holds no state: what it learns, the model keeps.
 *
 * <p>A layer may also be {@link Local}, {@link Explainable}, {@link Drawable}, {@link Revealing},
 * {@link Staged}, {@link LeavingOneOut} or {@link Shardable}. Explanations, reports and clusters
 * know it only through those.
 */
public interface Layer {
  /** Says what the layer learns from. */
  default Learning learning() {
    return Learning.NOTHING;
  }

  /**
   * Refuses a number of training images that is too small, before any work is done.
   *
   * @throws IllegalArgumentException with the number needed
   */
  default void checkImages(int count) {}

  /** Learns the layer's arrays. Their names may hold letters, digits, hyphens and underscores. */
  default Map<String, Array> learn(Training training) {
    return Map.of();
  }

  /**
   * Makes the layer ready for one engine.
   *
   * @param learned what {@link #learn} returned
   * @param planner prepares operations; its plans are closed with the model
   */
  Transform open(Map<String, Array> learned, Function<Op, Plan> planner);
}
