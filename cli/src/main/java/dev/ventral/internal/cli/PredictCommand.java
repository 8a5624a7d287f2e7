package dev.ventral.internal.cli;

import dev.ventral.dataset.CsvWriter;
import dev.ventral.dataset.Dataset;
import dev.ventral.job.Job;
import dev.ventral.model.Prediction;
import dev.ventral.model.Predictor;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "predict",
    description = {
      "Label images, and print CSV: path,label,score.",
      "The score is a decision value, not a probability."
    })
final class PredictCommand extends Subcommand {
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

  /** Scores are float32, and more digits would be noise. */
  record Row(String path, String label, float score) {}

  @Override
  void run(Console console) throws IOException {
    if (top < 1) {
      throw new IllegalArgumentException("--top must be at least 1, not " + top);
    }
    Job job = flags.job(console);
    Dataset images = data.read(job);
    try (Predictor predictor = Arguments.model(model).open(job);
        Stream<Prediction> predictions = predictor.predict(images.images().stream())) {
      images.skipped().forEach(job::skip);
      Iterator<Prediction> rest = predictions.iterator();
      if (!rest.hasNext()) {
        throw Arguments.noImages(data.paths);
      }
      if (json) {
        List<Row> rows = new ArrayList<>();
        rest.forEachRemaining(prediction -> rows.addAll(rows(prediction)));
        console.print(
            new Json()
                    .put("predictions", rows)
                    .put("engine", predictor.engine())
                    .put("skipped", console.skippedFiles())
                + "\n");
      } else {
        printCsv(rest, console);
      }
    }
  }

  private void printCsv(Iterator<Prediction> predictions, Console console) throws IOException {
    StringWriter text = new StringWriter();
    CsvWriter csv = new CsvWriter(text);
    csv.row("path", "label", "score");
    while (predictions.hasNext()) {
      for (Row row : rows(predictions.next())) {
        csv.row(row.path(), row.label(), row.score());
      }
      csv.flush();
      console.print(text.toString());
      text.getBuffer().setLength(0);
    }
  }

  private List<Row> rows(Prediction prediction) {
    return prediction.ranking().stream()
        .limit(top)
        .map(score -> new Row(prediction.name(), score.label(), (float) score.value()))
        .toList();
  }
}
