package dev.ventral.layer;

import java.util.List;
import java.util.ServiceLoader;

/** A kind of layer, found by {@link ServiceLoader} and named by {@code type} in a recipe. */
public interface LayerType {
  /** Returns the name that recipes and model files use. */
  String name();

  /**
   * Returns a number to raise whenever the same settings start to give other results. Saved models
   * then need {@link #createOlder}.
   */
  default int version() {
    return 1;
  }

  /** Declares every setting. A recipe that gives any other is refused. */
  List<Setting<?>> settings();

  /** Returns whether the layer takes one or more inputs, rather than exactly one. */
  default boolean takesSeveralInputs() {
    return false;
  }

  /**
   * Makes a layer, cheaply: every recipe is checked this way before any work.
   *
   * @throws IllegalArgumentException if the settings contradict each other
   */
  Layer create(Settings settings);

  /**
   * Makes a layer that computes what an earlier {@link #version} did, for a model saved with it.
   *
   * @throws IllegalArgumentException unless overridden, so that no model changes its results
   */
  default Layer createOlder(int version, Settings settings) {
    throw new IllegalArgumentException(
        "it needs version %d of layer type %s, which version %d does not reproduce; install that version, or train again"
            .formatted(version, name(), version()));
  }
}
