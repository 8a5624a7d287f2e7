package dev.ventral.internal.cli.command;

import dev.ventral.dataset.Dataset;
import dev.ventral.image.ImageSource;
import dev.ventral.internal.cli.file.OutputFiles;
import dev.ventral.internal.cli.report.EvaluationReport;
import dev.ventral.internal.cli.report.ModelReport;
import dev.ventral.internal.cli.report.Page;
import dev.ventral.internal.cli.report.Pictures;
import dev.ventral.internal.cli.terminal.Console;
import dev.ventral.internal.cli.terminal.EvaluationSummary;
import dev.ventral.internal.cli.terminal.Text;
import dev.ventral.job.Job;
import dev.ventral.model.Evaluation;
import dev.ventral.model.Model;
import dev.ventral.model.Predictor;
import dev.ventral.model.Recipe;
import dev.ventral.model.Trainer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "demo",
    description = "Draw a small labelled picture set, train on it and score the model.")
public final class DemoCommand extends Subcommand {
  private static final int SIDE = 80;
  private static final int TRAINING_PER_CLASS = 30;
  private static final int TEST_PER_CLASS = 20;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "DIR",
      order = 0,
      description = "Where the pictures, model and report go (default: ventral-demo).")
  Path folder = Path.of("ventral-demo");

  @Mixin final EngineFlags flags = new EngineFlags();

  @Override
  public void run(Console console) throws IOException {
    Job job = flags.job(console);
    Path modelFile = folder.resolve("shapes.ventral");
    Path report = Page.placeIn(folder);
    OutputFiles.checkFile(modelFile);

    Dataset training = draw("train", TRAINING_PER_CLASS, job);
    Dataset test = draw("test", TEST_PER_CLASS, job);
    console.note(
        "Drew %d pictures of %d shapes; training on %d of them."
            .formatted(training.size() + test.size(), training.classes().size(), training.size()));

    Model model = new Trainer(job).train(briefDefault(), training);
    model.save(modelFile);
    Page page =
        new Page("Ventral demo")
            .paragraph(
                "Drawn shapes, told apart by features that were learned from the training pictures alone.");
    Evaluation evaluation;
    try (Predictor predictor = model.open(job)) {
      evaluation = predictor.evaluate(test);
      ModelReport.addTo(
          EvaluationReport.addTo(page, evaluation),
          model,
          layer -> predictor.figures(layer, test.images()));
    }
    OutputFiles.write(report, page.html());
    EvaluationSummary summary = new EvaluationSummary(evaluation);
    answer(
        console,
        summary.json().put("model", modelFile.toString()).put("report", report.toString()),
        summary.headline()
            + Text.table(
                List.of(
                    List.of(
                        "Pictures:", folder.resolve("train") + " and " + folder.resolve("test")),
                    List.of("Model:", modelFile.toString()),
                    List.of("Report:", report.toString()))));
  }

  /** Returns the default preset with less learning, of which simple drawings need little. */
  private static Recipe briefDefault() {
    Recipe recipe = Recipe.preset(Recipe.presets().get(0)).set("input.size=" + SIDE);
    for (Recipe.Step layer : recipe.layers()) {
      if (layer.settings().asMap().keySet().containsAll(List.of("samples", "iterations"))) {
        recipe = recipe.set(layer.name() + ".samples=10000", layer.name() + ".iterations=4");
      }
    }
    return recipe;
  }

  private Dataset draw(String part, int perClass, Job job) throws IOException {
    List<Dataset.Entry> entries = new ArrayList<>();
    for (String label : Drawings.labels()) {
      Path classFolder = folder.resolve(part).resolve(label);
      OutputFiles.checkFolder(classFolder);
      for (int index = 0; index < perClass; index++) {
        Path file = classFolder.resolve(Text.format("%s-%02d.png", label, index));
        OutputFiles.write(
            file,
            Pictures.encode(Drawings.draw(label, SIDE, job.random(part + label, index)), "png"));
        entries.add(new Dataset.Entry(ImageSource.of(file), label));
        job.report("drawing pictures", entries.size(), (long) perClass * Drawings.labels().size());
      }
    }
    return Dataset.of(entries);
  }
}
