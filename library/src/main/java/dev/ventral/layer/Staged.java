package dev.ventral.layer;

import dev.ventral.engine.Array;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import java.util.Map;
import java.util.function.Function;

/**
 * A layer with an intermediate stage that it never stores, such as maps that it reduces as it makes
 * them. Users may ask for the stage by name, as for a layer, and only then is it computed. It is in
 * no recipe or model file, and no other layer can take it as an input.
 */
public interface Staged {
  /** Names the stage of the layer that has this name. A layer of the same name hides it. */
  String stageName(String layer);

  /** As {@link Layer#open}, for the stage. It gets the layer's own inputs and learned arrays. */
  Transform openStage(Map<String, Array> learned, Function<Op, Plan> planner);
}
