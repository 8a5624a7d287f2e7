package com.example.layer;

import dev.ventral.dataset.Dataset;
import dev.ventral.model.Evaluation;
import dev.ventral.model.Protocol;
import dev.ventral.model.Recipe;
import dev.ventral.model.Trainer;
import java.io.IOException;
import java.nio.file.Path;

/** Scores best matches among {@link LawsType}'s descriptors, as C2 matches C1 and SIFT2 SIFT. */
public final class Textures {
  private static final String RECIPE =
      """
      [layer.input]
      type = "input"
      size = 64
      color = "gray"

      [layer.texture]
      type = "laws"
      cells = [4, 8]

      [layer.matches]
      type = "match"
      windows = [1, 3]
      count = 16
      source = "none"
      """;

  private Textures() {}

  /** Takes a folder whose subfolders are classes of at least six pictures, and saves a model. */
  public static void main(String[] args) throws IOException {
    Recipe recipe = Recipe.parse(RECIPE);
    Dataset pictures = Dataset.read(Path.of(args[0]));
    Evaluation result = new Trainer().evaluate(recipe, pictures, new Protocol(3, 3, 1));
    System.out.println(Math.round(result.accuracy()) + "% right, on engine " + result.engine());
    new Trainer().train(recipe, pictures).save(Path.of("textures.ventral"));
  }
}
