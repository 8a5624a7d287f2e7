package dev.ventral.internal.cli.command;

import dev.ventral.dataset.CsvWriter;
import dev.ventral.dataset.Dataset;
import dev.ventral.image.ImageSource;
import dev.ventral.internal.cli.file.InputFiles;
import dev.ventral.internal.cli.report.HeatMaps;
import dev.ventral.internal.cli.terminal.Console;
import dev.ventral.internal.cli.terminal.Failure;
import dev.ventral.internal.cli.terminal.Json;
import dev.ventral.job.Job;
import dev.ventral.job.Skipped;
import dev.ventral.model.Explanation;
import dev.ventral.model.Model;
import dev.ventral.model.Prediction;
import dev.ventral.model.Predictor;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "predict",
    description = {
      "Label images, and print CSV: path,label,score.",
      "The score is a decision value, not a probability."
    })
public final class PredictCommand extends Subcommand {
  @Mixin final DataArgument data = new DataArgument();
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
      names = "--explain",
      paramLabel = "DIR",
      order = 2,
      description = "Write a heat map of the evidence in each image. For HMP presets.")
  @Nullable Path explain;

  /** Scores are float32, and more digits would be noise. */
  record Row(String path, String label, float score) {}

  private final List<Row> rows = new ArrayList<>();
  private final StringWriter text = new StringWriter();
  private final CsvWriter csv = new CsvWriter(text);
  private long predicted;

  @Override
  public void run(Console console) throws IOException {
    if (top < 1) {
      throw new IllegalArgumentException("--top must be at least 1, not " + top);
    }
    Job job = flags.job(console);
    Model loaded = InputFiles.model(model);
    Dataset images = data.read(job);

    try (Predictor predictor = loaded.open(job)) {
      if (explain == null) {
        predict(predictor, images.images(), console);
      } else {
        explain(predictor, images.images(), new HeatMaps(explain, images.lists()), console);
      }
    }
    if (predicted == 0) {
      throw InputFiles.noImages(data.paths);
    }
    if (json) {
      console.print(
          new Json()
                  .put("predictions", rows)
                  .put("engine", job.engine())
                  .put("skipped", console.skippedFiles())
              + "\n");
    }
  }

  private void predict(Predictor predictor, List<ImageSource> images, Console console)
      throws IOException {
    try (Stream<Prediction> predictions = predictor.predict(images.stream())) {
      for (Iterator<Prediction> rest = predictions.iterator(); rest.hasNext(); ) {
        show(rest.next(), console);
      }
    }
  }

  private void explain(
      Predictor predictor, List<ImageSource> images, HeatMaps maps, Console console)
      throws IOException {
    for (int done = 0; done < images.size(); done++) {
      predictor.job().report("explaining", done, images.size());
      ImageSource image = images.get(done);
      Explanation explanation;
      try {
        explanation = predictor.explain(image);
      } catch (IOException e) {
        predictor
            .job()
            .skip(
                new Skipped(
                    image.name(), Failure.describe(Objects.requireNonNullElse(e.getCause(), e))));
        continue;
      }
      maps.add(image, explanation);
      show(explanation.prediction(), console);
    }
    predictor.job().report("explaining", images.size(), images.size());
    if (predicted > 0) {
      console.note("Heat maps: " + maps.finish());
    }
  }

  /** Prints a prediction's rows at once, or keeps them for the JSON object. */
  private void show(Prediction prediction, Console console) throws IOException {
    boolean first = predicted++ == 0;
    List<Row> best =
        prediction.ranking().stream()
            .limit(top)
            .map(score -> new Row(prediction.name(), score.label(), (float) score.value()))
            .toList();
    if (json) {
      rows.addAll(best);
      return;
    }
    if (first) {
      csv.row("path", "label", "score");
    }
    for (Row row : best) {
      csv.row(row.path(), row.label(), row.score());
    }
    csv.flush();
    console.print(text.toString());
    text.getBuffer().setLength(0);
  }
}
