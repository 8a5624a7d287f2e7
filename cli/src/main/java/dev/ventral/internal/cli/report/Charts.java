package dev.ventral.internal.cli.report;

import dev.ventral.internal.cli.terminal.Json;
import dev.ventral.model.Findings;
import java.util.List;
import java.util.Map;

/** The data of each kind of chart that {@code report.js} draws. */
final class Charts {
  private Charts() {}

  static Json lines(Findings.Chart chart) {
    return new Json()
        .put("kind", "lines")
        .put("title", chart.title())
        .put("xLabel", chart.xLabel())
        .put("yLabel", chart.yLabel())
        .put("series", chart.series());
  }

  /** Draws each row's measured and published figures as a pair of bars. */
  static Json comparison(List<Findings.Row> rows) {
    return new Json().put("kind", "comparison").put("rows", rows);
  }

  /** Draws each class's accuracy in percent, in the order given, against their mean. */
  static Json accuracies(List<Map.Entry<String, Double>> classes, double mean) {
    return new Json()
        .put("kind", "accuracies")
        .put("names", classes.stream().map(Map.Entry::getKey).toList())
        .put("values", classes.stream().map(Map.Entry::getValue).toList())
        .put("mean", mean);
  }

  static Json confusion(List<String> classes, List<EvaluationReport.Cell> cells) {
    return new Json().put("kind", "confusion").put("names", classes).put("cells", cells);
  }
}
