package dev.ventral.internal.cli.command;

import dev.ventral.dataset.Dataset;
import dev.ventral.internal.cli.file.InputFiles;
import dev.ventral.internal.cli.file.OutputFiles;
import dev.ventral.internal.cli.terminal.Console;
import dev.ventral.internal.cli.terminal.Json;
import dev.ventral.internal.cli.terminal.Text;
import dev.ventral.job.Job;
import dev.ventral.model.Model;
import dev.ventral.model.Recipe;
import dev.ventral.model.Trainer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that fits a recipe to images and saves the model. */
abstract class FitCommand extends Subcommand {
  @Mixin final DataArgument data = new DataArgument();
  @Mixin final LearningFlags recipe = new LearningFlags();
  @Mixin final ImageFlags flags = new ImageFlags();

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "MODEL",
      converter = FlagConverters.FileName.class,
      order = 0,
      description = "The .ventral file to write.")
  Path output = Path.of("");

  abstract Model fit(Trainer trainer, Recipe recipe, Dataset images);

  Dataset read(Job job) {
    return data.read(job);
  }

  @Override
  public final void run(Console console) throws IOException {
    RecipeFlags.Choice choice = recipe.choose();
    Job job = flags.job(console);
    Dataset images = read(job);
    InputFiles.checkApart(output, images.lists());
    InputFiles.checkApart(
        output, images.images().stream().flatMap(image -> image.file().stream()).toList());
    InputFiles.checkApart(
        output, Stream.of(recipe.config, recipe.prototypes).filter(Objects::nonNull).toList());
    OutputFiles.checkFile(output);
    long start = System.nanoTime();
    Model model = fit(choice.trainer(job), choice.recipe(), images);
    double seconds = secondsSince(start);
    model.save(output);
    List<String> labels = model.labels();
    answer(
        console,
        new Json()
            .put("model", output.toString())
            .put("labels", labels)
            .put("seconds", seconds)
            .put("engine", job.engine())
            .put("skipped", console.skippedFiles()),
        "Wrote %s: %s, learned in %s on %s.\n"
            .formatted(
                output,
                labels.isEmpty() ? "features only" : Text.count(labels.size(), "class"),
                Text.duration(seconds),
                job.engine()));
  }
}
