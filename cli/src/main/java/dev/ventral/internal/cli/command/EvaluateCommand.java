package dev.ventral.internal.cli.command;

import dev.ventral.dataset.Dataset;
import dev.ventral.internal.cli.file.InputFiles;
import dev.ventral.internal.cli.report.EvaluationReport;
import dev.ventral.internal.cli.report.Page;
import dev.ventral.internal.cli.terminal.Console;
import dev.ventral.internal.cli.terminal.Json;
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
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "evaluate",
    description = {
      "Score a model as it is, or a recipe on training and test images.",
      "Accuracy is the mean over classes, in percent."
    })
public final class EvaluateCommand extends Subcommand {
  private static final String COUNTED_WRONG = "its images count as mistakes";

  @Parameters(
      paramLabel = "DATA",
      arity = "0..*",
      description = {
        DataArgument.HELP,
        "With two lists, optionally: the folder of classes that they pick from."
      })
  List<Path> data = new ArrayList<>();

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

  @Override
  public void run(Console console) throws IOException {
    checkUsage();
    RecipeFlags.Choice choice = recipe.choose();
    Job job = flags.job(console);
    report.check();
    long start = System.nanoTime();
    Evaluation evaluation = evaluate(choice, job, console);
    answer(
        console,
        describe(evaluation)
            .put("seconds", secondsSince(start))
            .put("skipped", console.skippedFiles()),
        summary(evaluation));
    report.write(
        console,
        () ->
            EvaluationReport.addTo(new Page("Evaluation of " + recipe.source()), evaluation)
                .section("Recipe")
                .code(choice.recipe().toToml())
                .paragraph("Seed " + job.seed() + "."));
  }

  static Json describe(Evaluation evaluation) {
    return new Json()
        .put("accuracy", evaluation.accuracy())
        .put("deviation", evaluation.deviation())
        .put("trials", evaluation.trials().size())
        .put("engine", evaluation.engine())
        .put("accuracies", evaluation.trials())
        .put("classes", evaluation.accuracyByClass());
  }

  static String summary(Evaluation evaluation) {
    int trials = evaluation.trials().size();
    return Text.format(
        "Accuracy: %s (mean over %s, %s%s, on %s)\n",
        EvaluationReport.accuracy(evaluation),
        Text.count(evaluation.accuracyByClass().size(), "class"),
        Text.count(evaluation.outcomes().size() / trials, "test image"),
        trials == 1 ? "" : " in each of " + trials + " trials",
        evaluation.engine());
  }

  private Evaluation evaluate(RecipeFlags.Choice choice, Job job, Console console) {
    if (trainList != null && testList != null) {
      Dataset training = list(trainList, job);
      Dataset testing = list(testList, job);
      Evaluation evaluation = choice.trainer(job).evaluate(choice.recipe(), training, testing);
      warnOfUnknownClasses(console, testing, training.classes(), COUNTED_WRONG);
      return evaluation;
    }
    if (train != null && test != null) {
      Protocol protocol = new Protocol(train, test, Objects.requireNonNullElse(trials, 1));
      return choice
          .trainer(job)
          .evaluate(choice.recipe(), distinct(InputFiles.images(data, job)), protocol);
    }
    Model model =
        choice
            .unchangedModel()
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "a changed model must be trained again; add --train N --test N, or leave the model as it is"));
    Dataset images = InputFiles.images(data, job);
    try (Predictor predictor = model.open(job)) {
      Evaluation evaluation = predictor.evaluate(images);
      warnOfUnknownClasses(console, images, model.labels(), COUNTED_WRONG);
      return evaluation;
    }
  }

  private static Dataset distinct(Dataset images) {
    Set<Path> seen = new HashSet<>();
    images.images().stream()
        .flatMap(image -> image.file().stream())
        .forEach(
            file -> {
              if (!seen.add(file.toAbsolutePath().normalize())) {
                throw new IllegalArgumentException(
                    "%s is given twice, so it could be both trained on and tested; give it once"
                        .formatted(file));
              }
            });
    return images;
  }

  private Dataset list(Path list, Job job) {
    return data.isEmpty()
        ? InputFiles.images(List.of(list), job)
        : InputFiles.nonEmpty(
            InputFiles.open(() -> Dataset.readList(list, data.get(0))), List.of(list), job);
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
        split || lists || recipe.model != null,
        "give --model to score a model, or --train N --test N to score a recipe on random splits");
  }

  private static void require(boolean condition, String remedy) {
    if (!condition) {
      throw new IllegalArgumentException(remedy);
    }
  }
}
