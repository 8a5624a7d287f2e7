package dev.ventral.internal.cli.command;

import dev.ventral.dataset.Dataset;
import dev.ventral.internal.cli.file.InputFiles;
import dev.ventral.internal.cli.terminal.Console;
import dev.ventral.internal.cli.terminal.Json;
import dev.ventral.job.Job;
import dev.ventral.model.FeatureFiles;
import dev.ventral.model.Model;
import dev.ventral.model.Predictor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "extract", description = "Write the features, or any layer's maps, of images.")
public final class ExtractCommand extends Subcommand {
  @Mixin final DataArgument data = new DataArgument();
  @Mixin final RecipeFlags recipe = new RecipeFlags();
  @Mixin final ImageFlags flags = new ImageFlags();

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "OUT",
      order = 0,
      description = "X.npy (with X.csv beside it), X.libsvm, or a folder for one .npz an image.")
  Path output = Path.of("");

  @Option(
      names = "--layer",
      paramLabel = "NAME",
      order = 1,
      description = "The layer to write (default: the features). Repeat it for several.")
  List<String> layers = new ArrayList<>();

  @Override
  public void run(Console console) throws IOException {
    if (recipe.sources() == 0) {
      throw new IllegalArgumentException(
          "give --model, as made by 'ventral learn' or 'ventral train'; or --preset or --config, for a layer that learns nothing");
    }
    RecipeFlags.Choice choice = recipe.choose();
    List<String> wanted =
        layers.isEmpty()
            ? List.of(choice.recipe().featureLayer())
            : layers.stream().distinct().toList();
    Job job = flags.job(console);
    Dataset images = data.read(job);
    InputFiles.check(() -> FeatureFiles.checkTarget(images, output));
    Model model =
        choice
            .unchangedModel()
            .orElseGet(() -> choice.trainer(job).withoutTraining(choice.recipe(), wanted, images));
    try (Predictor predictor = model.open(job)) {
      long start = System.nanoTime();
      long count = FeatureFiles.write(predictor, images, wanted, output);
      answerWritten(
          console,
          new Work(count, "image", secondsSince(start), predictor.engine()),
          output,
          new Json().put("skipped", console.skippedFiles()));
    }
  }
}
