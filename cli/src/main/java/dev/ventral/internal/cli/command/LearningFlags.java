package dev.ventral.internal.cli.command;

import dev.ventral.model.Recipe;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Chooses a recipe to learn, with the layers that follow its features. */
final class LearningFlags extends RecipeFlags {
  @Option(
      names = "--dimensions",
      paramLabel = "N",
      order = 15,
      description = "Shorten the features to N principal components.")
  @Nullable Integer dimensions;

  @Option(
      names = "--classifier",
      paramLabel = "CLASSIFIER",
      order = 16,
      completionCandidates = CompletionNames.Classifiers.class,
      description = "One of ${COMPLETION-CANDIDATES} (default: the recipe's).")
  @Nullable String classifier;

  @Override
  Recipe withLayers(Recipe recipe) {
    Recipe classified =
        classifier == null ? recipe : recipe.withClassifier(classifier.toLowerCase(Locale.ROOT));
    return dimensions == null ? classified : classified.withDimensions(dimensions);
  }
}
