package dev.ventral.spark;

import dev.ventral.engine.Engines;
import dev.ventral.internal.spark.Columns;

/** What the estimator and the model do alike with their parameters. */
final class Stages {
  private Stages() {}

  static void setDefaults(VentralParams<?> stage) {
    stage.setDefault(stage.inputCol(), "content");
    stage.setDefault(stage.outputCol(), "features");
    stage.setDefault(stage.errorCol(), "error");
    stage.setDefault(stage.engine(), Engines.AUTO);
  }

  static Columns columns(VentralParams<?> stage, String prediction) {
    return new Columns(
        stage.getOrDefault(stage.inputCol()),
        stage.getOrDefault(stage.outputCol()),
        prediction,
        stage.getOrDefault(stage.errorCol()));
  }

  static String newUid() {
    return org.apache.spark.ml.util.Identifiable.randomUID("ventral");
  }
}
