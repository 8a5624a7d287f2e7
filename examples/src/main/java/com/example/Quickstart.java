package com.example;

import dev.ventral.dataset.Dataset;
import dev.ventral.image.ImageSource;
import dev.ventral.model.Model;
import dev.ventral.model.Prediction;
import dev.ventral.model.Predictor;
import dev.ventral.model.Recipe;
import dev.ventral.model.Trainer;
import java.io.IOException;
import java.nio.file.Path;

/** Trains on a folder whose subfolders are the classes, and then classifies one picture. */
public final class Quickstart {
  /** The default preset, cut down to learn in a second. */
  private static final Recipe SMALL =
      Recipe.preset("hmp-fast")
          .set(
              "input.size=64",
              "a2-patches.atoms=32",
              "a2-patches.samples=2000",
              "a2-patches.iterations=3")
          .set("a2-codes.atoms=32", "a2-codes.samples=500", "a2-codes.iterations=3");

  private Quickstart() {}

  /** Takes the folder and the picture. */
  public static void main(String[] args) throws IOException {
    Path file = Path.of(args[0] + ".ventral");
    new Trainer().train(SMALL, Dataset.read(Path.of(args[0]))).save(file);
    try (Predictor predictor = Model.load(file).open()) {
      Prediction best = predictor.predict(ImageSource.of(Path.of(args[1])));
      System.out.println(best.label() + ", on engine " + predictor.engine());
    }
  }
}
