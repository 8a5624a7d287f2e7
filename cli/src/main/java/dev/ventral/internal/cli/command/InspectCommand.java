package dev.ventral.internal.cli.command;

import dev.ventral.dataset.Dataset;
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
          "Search these images for the patches that excite each atom, and draw them in the report. Repeatable.")
  List<Path> images = new ArrayList<>();

  @Mixin final LabelFlags labels = new LabelFlags();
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
      report.write(console, () -> ModelReport.addTo(page, model, model::figures));
    } else {
      Job job = flags.job(console);
      Dataset searched = labels.readUnlabelled(images, job);

      try (Predictor predictor = model.open(job)) {
        report.write(
            console,
            () ->
                ModelReport.addTo(
                    page, model, layer -> predictor.figures(layer, searched.images())));
      }
    }
    answer(console, describe(model), summary(model));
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
        .put("retained", model.retained())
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
