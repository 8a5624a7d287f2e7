package dev.ventral.internal.cli.command;

import dev.ventral.dataset.Dataset;
import dev.ventral.image.ImageSource;
import dev.ventral.internal.cli.file.InputFiles;
import dev.ventral.internal.cli.report.HeatMaps;
import dev.ventral.internal.cli.terminal.Console;
import dev.ventral.internal.cli.terminal.Failure;
import dev.ventral.job.Job;
import dev.ventral.job.Skipped;
import dev.ventral.model.Explanation;
import dev.ventral.model.Model;
import dev.ventral.model.Prediction;
import dev.ventral.model.Predictor;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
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
    name = "predict",
    description = {
      "Label images, and print CSV: path,label,score,confidence.",
      "The score is a decision value; the confidence is the probability that the label is right."
    })
public final class PredictCommand extends Subcommand {
  @Parameters(
      paramLabel = "DATA",
      arity = "1..*",
      converter = FlagConverters.PathOrStandardInput.class,
      description = {
        DataArgument.HELP,
        "With -, read paths from standard input and answer each line at once."
      })
  List<Path> data = new ArrayList<>();

  @Mixin final LabelFlags labels = new LabelFlags();
  @Mixin final ImageFlags flags = new ImageFlags();

  @Option(
      names = "--model",
      required = true,
      paramLabel = "MODEL",
      order = 0,
      description = "A model from 'ventral train'.")
  Path model = Path.of("");

  @Option(
      names = "--top",
      paramLabel = "K",
      order = 1,
      description = "Print each image's K best labels (default: 1).")
  int top = 1;

  @Option(
      names = "--min-confidence",
      paramLabel = "P",
      order = 2,
      description = "Leave a label empty if its confidence is below P, for a person to check.")
  double minConfidence;

  @Option(
      names = "--explain",
      paramLabel = "DIR",
      order = 3,
      description = "Write a heat map of the evidence in each image.")
  @Nullable Path explain;

  @Override
  public void run(Console console) throws IOException {
    checkUsage();
    Job job = flags.job(console);
    Model loaded = InputFiles.model(model);
    boolean piped = data.contains(FlagConverters.STANDARD_INPUT);
    Dataset images = piped ? Dataset.of(List.of()) : labels.readUnlabelled(data, job);
    PredictionPrinter printer = new PredictionPrinter(console, json, top, minConfidence);

    try (Predictor predictor = loaded.open(job)) {
      try (HeatMaps maps = explain == null ? null : new HeatMaps(explain, images.lists())) {
        if (piped) {
          answerLines(predictor, maps, printer);
        } else {
          answerAll(predictor, images.images(), maps, printer);
          if (printer.images() == 0) {
            throw InputFiles.noImages(data);
          }
          printer.finish(job.engine(), console.skippedFiles());
        }
        if (maps != null && printer.images() > 0) {
          console.note("Heat maps: " + maps.finish());
        }
      }
    }
  }

  private void checkUsage() {
    require(top >= 1, "--top must be at least 1, not " + top);
    require(
        minConfidence >= 0 && minConfidence <= 1,
        "--min-confidence is a probability from 0 to 1, such as 0.9, not " + minConfidence);
    require(
        data.size() == 1 || !data.contains(FlagConverters.STANDARD_INPUT),
        "give either - or other DATA, not both");
  }

  private static void answerAll(
      Predictor predictor,
      List<ImageSource> images,
      @Nullable HeatMaps maps,
      PredictionPrinter printer)
      throws IOException {
    if (maps == null) {
      try (Stream<Prediction> predictions = predictor.predict(images.stream())) {
        predictions.forEachOrdered(printer::add);
      }
      return;
    }
    for (int done = 0; done < images.size(); done++) {
      predictor.job().report("explaining", done, images.size());
      answer(predictor, images.get(done), maps, printer);
    }
    predictor.job().report("explaining", images.size(), images.size());
  }

  /** Every path gets an answer of the same length, or its sender would wait for ever. */
  private static void answerLines(
      Predictor predictor, @Nullable HeatMaps maps, PredictionPrinter printer) throws IOException {
    BufferedReader in =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    printer.start();
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      String path = line.replaceFirst("^\uFEFF", "");
      if (!path.isBlank()) {
        Skipped skipped;
        try {
          skipped = answer(predictor, ImageSource.of(Path.of(path)), maps, printer);
        } catch (InvalidPathException e) {
          skipped = new Skipped(path, e.getReason());
          predictor.job().skip(skipped);
        }
        if (skipped != null) {
          printer.addUnreadable(path, predictor.model().labels().size());
        }
        printer.finish(predictor.engine(), Stream.ofNullable(skipped).toList());
      }
    }
  }

  /** Prints one image's answer, or reports and returns why it has none. */
  private static @Nullable Skipped answer(
      Predictor predictor, ImageSource image, @Nullable HeatMaps maps, PredictionPrinter printer)
      throws IOException {
    Explanation explanation;
    try {
      if (maps == null) {
        printer.add(predictor.predict(image));
        return null;
      }
      explanation = predictor.explain(image);
    } catch (IOException e) {
      Skipped skipped =
          new Skipped(image.name(), Failure.describe(Objects.requireNonNullElse(e.getCause(), e)));
      predictor.job().skip(skipped);
      return skipped;
    }
    maps.add(image, explanation);
    printer.add(explanation.prediction());
    return null;
  }
}
