package dev.ventral.internal.cli.command;

import dev.ventral.dataset.Dataset;
import dev.ventral.internal.cli.file.InputFiles;
import dev.ventral.internal.cli.file.OutputFiles;
import dev.ventral.internal.cli.report.EvaluationReport;
import dev.ventral.internal.cli.report.Page;
import dev.ventral.internal.cli.terminal.Console;
import dev.ventral.internal.cli.terminal.EvaluationSummary;
import dev.ventral.internal.cli.terminal.Text;
import dev.ventral.job.Job;
import dev.ventral.model.Evaluation;
import dev.ventral.model.Model;
import dev.ventral.model.Predictor;
import dev.ventral.model.Protocol;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "evaluate",
    description = {
      "Cross-validate a recipe, score it on training and test images, or score a model as it is.",
      "Accuracy is the mean over classes, in percent."
    })
public final class EvaluateCommand extends Subcommand {

  @Parameters(
      paramLabel = "DATA",
      arity = "0..*",
      description = {
        DataArgument.HELP,
        "With two lists, optionally: the folder of classes that they pick from."
      })
  List<Path> data = new ArrayList<>();

  @Mixin final LabelFlags labels = new LabelFlags();
  @Mixin final LearningFlags recipe = new LearningFlags();
  @Mixin final ImageFlags flags = new ImageFlags();
  @Mixin final ReportFlag report = new ReportFlag();

  @Option(
      names = "--train",
      paramLabel = "N",
      order = 0,
      description = "Train on N random images of each class.")
  @Nullable Integer train;

  @Option(
      names = "--test",
      paramLabel = "N",
      order = 1,
      description = "Test on at most N of each class's other images.")
  @Nullable Integer test;

  @Option(
      names = "--trials",
      paramLabel = "N",
      order = 2,
      description = "Average over N random splits (default: 1).")
  @Nullable Integer trials;

  @Option(
      names = "--train-list",
      paramLabel = "FILE",
      order = 3,
      description = "Train on the images of this list.")
  @Nullable Path trainList;

  @Option(
      names = "--test-list",
      paramLabel = "FILE",
      order = 4,
      description = "Test on the images of this list.")
  @Nullable Path testList;

  @Option(
      names = "--folds",
      paramLabel = "N",
      order = 5,
      description =
          "Cross-validate in N folds (default: 5, or a fold for each image under least squares).")
  @Nullable Integer folds;

  @Option(
      names = "--predictions",
      paramLabel = "FILE",
      order = 29,
      converter = FlagConverters.FileName.class,
      description = "Write each test image's result as CSV.")
  @Nullable Path predictions;

  @Override
  public void run(Console console) throws IOException {
    checkUsage();
    RecipeFlags.Choice choice = recipe.choose();
    Job job = flags.job(console);
    report.check();
    if (predictions != null) {
      OutputFiles.checkFile(predictions);
    }

    long start = System.nanoTime();
    Evaluation evaluation = evaluate(choice, job, console);
    EvaluationSummary summary = new EvaluationSummary(evaluation);
    summary.notes().forEach(console::note);
    answer(
        console,
        summary.json().put("seconds", secondsSince(start)).put("skipped", console.skippedFiles()),
        summary.text());
    if (predictions != null) {
      OutputFiles.write(predictions, csv(evaluation));
      console.note("Predictions: " + predictions);
    }
    report.write(
        console,
        () ->
            EvaluationReport.addTo(new Page("Evaluation of " + recipe.source()), evaluation)
                .section("Recipe")
                .code(choice.recipe().toToml())
                .paragraph("Seed " + job.seed() + "."));
  }

  private Evaluation evaluate(RecipeFlags.Choice choice, Job job, Console console) {
    if (trainList != null && testList != null) {
      Dataset training = apartFromOutput(list(trainList, job));
      Dataset testing = apartFromOutput(list(testList, job));
      Evaluation evaluation = choice.trainer(job).evaluate(choice.recipe(), training, testing);
      warnOfUnknownClasses(console, testing, training.classes());
      return evaluation;
    }
    Dataset images = apartFromOutput(labels.read(data, job));
    if (train != null && test != null) {
      Protocol protocol = new Protocol(train, test, Objects.requireNonNullElse(trials, 1));
      return choice.trainer(job).evaluate(choice.recipe(), images, protocol);
    }
    Model model = choice.unchangedModel().orElse(null);
    if (folds != null || model == null || model.labels().isEmpty()) {
      return folds == null
          ? choice.trainer(job).crossValidate(choice.recipe(), images)
          : choice.trainer(job).crossValidate(choice.recipe(), images, folds);
    }
    try (Predictor predictor = model.open(job)) {
      Evaluation evaluation = predictor.evaluate(images);
      warnOfUnknownClasses(console, images, model.labels());
      return evaluation;
    }
  }

  private Dataset apartFromOutput(Dataset images) {
    if (predictions != null) {
      List<Path> inputs = new ArrayList<>(images.lists());
      Stream.of(recipe.model, recipe.config, recipe.prototypes)
          .filter(Objects::nonNull)
          .forEach(inputs::add);
      images.images().forEach(image -> image.file().ifPresent(inputs::add));
      InputFiles.checkApart(predictions, inputs);
    }
    return images;
  }

  private static void warnOfUnknownClasses(Console console, Dataset images, List<String> known) {
    images.classes().stream()
        .filter(label -> !known.contains(label))
        .map(Text::printable)
        .map("warning: the model has no class '%s'; its images count as mistakes"::formatted)
        .forEach(console::note);
  }

  private static String csv(Evaluation evaluation) {
    StringBuilder csv =
        new StringBuilder(
            Text.csvRow("path", "label", "predicted", "score", "confidence", "trial"));
    for (Evaluation.Outcome outcome : evaluation.outcomes()) {
      csv.append(
          Text.csvRow(
              OutputFiles.listedPath(outcome.image()),
              outcome.label(),
              outcome.predicted(),
              (float) outcome.score(),
              Text.float32(outcome.confidence()),
              outcome.trial() + 1));
    }
    return csv.toString();
  }

  private Dataset list(Path list, Job job) {
    return data.isEmpty()
        ? labels.read(List.of(list), job)
        : labels.readList(list, data.get(0), job);
  }

  private void checkUsage() {
    boolean split = train != null || test != null || trials != null;
    boolean lists = trainList != null || testList != null;
    require(
        !(split && lists),
        "give --train and --test, or --train-list and --test-list, but not both kinds");
    require(
        !split || (train != null && test != null),
        "give both --train and --test, as in --train 30 --test 50");
    require(
        !lists || (trainList != null && testList != null),
        "give both --train-list and --test-list");
    require(
        lists || !data.isEmpty(),
        "name the images to evaluate on: a folder with a subfolder for each class, or a CSV list");
    require(
        !lists || data.isEmpty() || (data.size() == 1 && Files.isDirectory(data.get(0))),
        "with --train-list and --test-list, DATA is the one folder of classes that they pick from, or is left out");
    require(
        folds == null || !(split || lists),
        "--folds splits the images itself; leave out --train, --test, --trials and the lists");
    require(folds == null || folds >= 2, "--folds must be at least 2, not " + folds);
  }
}
