package dev.ventral.internal.cli.command;

import dev.ventral.dataset.Dataset;
import dev.ventral.engine.Array;
import dev.ventral.image.ImageSource;
import dev.ventral.internal.cli.file.InputFiles;
import dev.ventral.internal.cli.report.ModelReport;
import dev.ventral.internal.cli.report.Page;
import dev.ventral.internal.cli.terminal.Console;
import dev.ventral.internal.cli.terminal.Json;
import dev.ventral.internal.cli.terminal.Text;
import dev.ventral.job.Job;
import dev.ventral.model.Model;
import dev.ventral.model.Predictor;
import dev.ventral.model.Recipe;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "inspect",
    description = "Show a model's settings, provenance and what it has learned.")
public final class InspectCommand extends Subcommand {
  @Parameters(paramLabel = "MODEL", description = "A .ventral file.")
  Path file = Path.of("");

  @Option(
      names = "--images",
      paramLabel = "DATA",
      order = 31,
      description =
          "Search these images for the report's patches, instead of showing those that the model has kept. Repeatable.")
  List<Path> images = new ArrayList<>();

  @Mixin final ReportFlag report = new ReportFlag();
  @Mixin final ImageFlags flags = new ImageFlags();

  @Override
  public void run(Console console) throws IOException {
    if (!images.isEmpty() && report.folder == null) {
      throw new IllegalArgumentException("--images finds patches for a report; add --report DIR");
    }
    Model model = InputFiles.model(file);
    report.check();
    Page page = new Page("Model " + file);
    if (images.isEmpty()) {
      report.write(console, new ModelReport(page, model)::add);
    } else {
      Job job = flags.job(console);
      Dataset searched = InputFiles.images(images, job);

      try (Predictor predictor = model.open(job)) {
        report.write(
            console,
            new ModelReport(page, model, layer -> search(predictor, searched, layer))::add);
      }
    }
    answer(console, describe(model), summary(model));
  }

  private static List<List<Array>> search(Predictor predictor, Dataset images, String layer) {
    String stage = "searching for " + layer;
    Stream<ImageSource> counted =
        IntStream.range(0, images.size())
            .mapToObj(
                done -> {
                  predictor.job().report(stage, done, images.size());
                  return images.entries().get(done).image();
                });
    return predictor.strongestPatches(counted, layer, ModelReport.PATCHES_PER_ATOM);
  }

  private static Json describe(Model model) {
    List<Json> layers = new ArrayList<>();
    for (Recipe.Step layer : model.recipe().layers()) {
      Json arrays = new Json();
      model
          .arrays(layer.name())
          .forEach((name, array) -> arrays.put(name, array.shape().extents()));
      layers.add(
          new Json()
              .put("name", layer.name())
              .put("type", layer.type())
              .put("inputs", layer.inputs())
              .put("settings", layer.settings().asMap())
              .put("arrays", arrays));
    }
    return new Json()
        .put("labels", model.labels())
        .put("seed", model.seed())
        .put("provenance", new TreeMap<>(model.provenance()))
        .put("layers", layers);
  }

  private static String summary(Model model) {
    List<List<String>> arrays = new ArrayList<>();
    for (Recipe.Step layer : model.recipe().layers()) {
      model
          .arrays(layer.name())
          .forEach(
              (name, array) ->
                  arrays.add(List.of(layer.name() + "/" + name, array.shape().toString())));
    }
    return Text.table(ModelReport.facts(model))
        + "\n"
        + model.recipe().toToml()
        + (arrays.isEmpty() ? "" : "\nLearned arrays:\n" + Text.table(arrays));
  }
}
