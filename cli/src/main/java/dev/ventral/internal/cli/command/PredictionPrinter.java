package dev.ventral.internal.cli.command;

import dev.ventral.internal.cli.terminal.Console;
import dev.ventral.internal.cli.terminal.Json;
import dev.ventral.internal.cli.terminal.Text;
import dev.ventral.job.Skipped;
import dev.ventral.model.Prediction;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints predictions as CSV rows when they come, or collects them for a JSON object. */
final class PredictionPrinter {
  /** Scores and confidences are float32, and more digits would be noise. */
  record Row(
      String path, @Nullable String label, @Nullable Float score, @Nullable Float confidence) {}

  private final Console console;
  private final boolean json;
  private final int top;
  private final float minConfidence;
  private final List<Row> collected = new ArrayList<>();
  private boolean started;
  private long images;

  PredictionPrinter(Console console, boolean json, int top, double minConfidence) {
    this.console = console;
    this.json = json;
    this.top = top;
    this.minConfidence = (float) minConfidence;
  }

  /** Prints the CSV header, unless it is there already. */
  void start() {
    if (!json && !started) {
      console.print(Text.csvRow("path", "label", "score", "confidence"));
    }
    started = true;
  }

  void add(Prediction prediction) {
    if (minConfidence > 0 && prediction.confidence().isEmpty()) {
      throw new IllegalArgumentException(
          "this model gives no confidence, which --min-confidence needs; 'ventral train DATA --model OLD -o NEW' keeps its features and adds one");
    }
    images++;
    add(prediction.ranking().stream().limit(top).map(best -> row(prediction, best)).toList());
  }

  /** Adds as many empty rows as a prediction among these classes would have. */
  void addUnreadable(String path, int classes) {
    add(Collections.nCopies(Math.min(top, classes), new Row(path, null, null, null)));
  }

  /** Returns the number of predictions so far. */
  long images() {
    return images;
  }

  /** Prints the JSON object of the rows since the last one, if JSON was asked for. */
  void finish(String engine, List<Skipped> skipped) {
    if (json) {
      console.print(
          new Json().put("predictions", collected).put("engine", engine).put("skipped", skipped)
              + "\n");
      collected.clear();
    }
  }

  private Row row(Prediction prediction, Prediction.Score score) {
    Float confidence = Text.float32(score.confidence());
    return new Row(
        prediction.name(),
        confidence != null && confidence < minConfidence ? null : score.label(),
        (float) score.value(),
        confidence);
  }

  private void add(List<Row> rows) {
    if (json) {
      collected.addAll(rows);
      return;
    }
    start();
    rows.forEach(
        row -> console.print(Text.csvRow(row.path(), row.label(), row.score(), row.confidence())));
  }
}
