package dev.ventral.layer;

import dev.ventral.engine.Array;
import java.util.Map;
import java.util.Optional;

/**
 * A layer whose learned arrays may come from single images rather than from an average of many.
 * Whoever gets the model could recover something of those images, so {@code inspect} says so.
 */
public interface Revealing {
  /** Says what the arrays keep of single images, as in "2,000 prototypes cut from images". */
  Optional<String> retained(Map<String, Array> learned);

  /** Returns the arrays that the output depends on, which are all that a later model inherits. */
  default Map<String, Array> essential(Map<String, Array> learned) {
    return learned;
  }
}
