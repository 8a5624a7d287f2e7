package dev.ventral.internal.classify;

import dev.ventral.layer.Layer;
import dev.ventral.layer.LayerType;
import dev.ventral.layer.Settings;

/** What the built-in classifiers share. Version 2 balances classes and gives a confidence. */
abstract class ClassifierType implements LayerType {
  @Override
  public int version() {
    return 2;
  }

  /** The learned arrays alone decide the scores, and an older model lacks the new ones. */
  @Override
  public Layer createOlder(int version, Settings settings) {
    return create(settings);
  }
}
