package dev.ventral.internal.cli.command;

import dev.ventral.internal.cli.file.InputFiles;
import dev.ventral.job.Job;
import dev.ventral.model.Model;
import dev.ventral.model.Recipe;
import dev.ventral.model.Trainer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Chooses a recipe, from a preset, a file or a model, and changes it. */
class RecipeFlags {
  @Option(
      names = "--preset",
      paramLabel = "PRESET",
      order = 10,
      completionCandidates = CompletionNames.Presets.class,
      description = "One of ${COMPLETION-CANDIDATES}. The first is the default.")
  @Nullable String preset;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      order = 11,
      description = "A recipe in TOML, as 'ventral presets NAME' prints.")
  @Nullable Path config;

  @Option(
      names = "--model",
      paramLabel = "MODEL",
      order = 12,
      description = "Use this model's learned features.")
  @Nullable Path model;

  @Option(
      names = "--set",
      paramLabel = "NAME.key=value",
      order = 13,
      description = "Change a layer's setting; see 'ventral presets NAME --layers'. Repeatable.")
  List<String> assignments = new ArrayList<>();

  @Option(
      names = "--prototypes",
      paramLabel = "FILE|DIR",
      order = 14,
      description = "Take prototypes from a MATLAB patch set or a folder of images.")
  @Nullable Path prototypes;

  /**
   * What the flags came to.
   *
   * @param kept the model whose features the recipe builds on, if there is one
   */
  record Choice(Recipe recipe, @Nullable Model kept) {
    Trainer trainer(Job job) {
      return kept == null ? new Trainer(job) : new Trainer(job).keeping(kept);
    }

    /** Returns the model, if one was given and no flag has changed it. */
    Optional<Model> unchangedModel() {
      return Optional.ofNullable(kept).filter(model -> model.recipe().equals(recipe));
    }
  }

  /** Returns how many of the three sources of a recipe were given. */
  final long sources() {
    return Stream.of(preset, config, model).filter(Objects::nonNull).count();
  }

  /** Returns the file or preset that the recipe comes from. */
  final String source() {
    return Stream.of(model, config, preset)
        .filter(Objects::nonNull)
        .map(String::valueOf)
        .findFirst()
        .orElse(Recipe.presets().get(0));
  }

  final Choice choose() {
    if (sources() > 1) {
      throw new IllegalArgumentException(
          "give only one of --preset, --config and --model; each is a whole recipe, which --set can change");
    }
    Model kept = model == null ? null : InputFiles.model(model);
    Recipe recipe = withLayers(kept == null ? written() : kept.recipe());
    if (prototypes != null) {
      if (!Files.exists(prototypes)) {
        throw new IllegalArgumentException(
            "--prototypes %s: no such file or folder".formatted(prototypes));
      }
      recipe = recipe.withPrototypes(prototypes);
    }
    // Last, so that --set reaches the layers that other flags add.
    return new Choice(recipe.set(assignments.toArray(String[]::new)), kept);
  }

  /** Adds or replaces the layers that a command has flags for. */
  Recipe withLayers(Recipe recipe) {
    return recipe;
  }

  private Recipe written() {
    return config != null ? InputFiles.recipe(config) : Recipe.preset(source());
  }
}
