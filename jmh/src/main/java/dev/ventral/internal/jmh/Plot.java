package dev.ventral.internal.jmh;

import dev.ventral.internal.io.AtomicFile;
import java.awt.Color;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.knowm.xchart.BitmapEncoder;
import org.knowm.xchart.CategoryChart;
import org.knowm.xchart.CategoryChartBuilder;
import org.knowm.xchart.style.Styler;

/** Draws every rate that has a target as a share of that target. */
final class Plot {
  private Plot() {}

  static void write(List<Row> all, Path file) throws IOException {
    List<Row> rows = all.stream().filter(row -> row.target().isPresent()).toList();
    if (rows.isEmpty()) {
      return;
    }
    CategoryChart chart =
        new CategoryChartBuilder()
            .width(1000)
            .height(400)
            .theme(Styler.ChartTheme.Matlab)
            .title("One thread, against the target (1.0)")
            .yAxisTitle("rate ÷ target")
            .build();
    chart
        .getStyler()
        .setLegendPosition(Styler.LegendPosition.OutsideS)
        .setLegendLayout(Styler.LegendLayout.Horizontal)
        .setChartBackgroundColor(Color.WHITE);
    chart.getStyler().setPlotGridVerticalLinesVisible(false).setYAxisMin(0.0);
    List<String> names =
        rows.stream()
            .map(row -> row.work().replace("`", "").replaceFirst("(?<=\\D), .*", ""))
            .toList();
    chart.addSeries("Ventral", names, shares(rows, Row::rate));
    for (String peer :
        rows.stream().flatMap(row -> row.peers().keySet().stream()).distinct().toList()) {
      chart.addSeries(peer, names, shares(rows, row -> row.peers().getOrDefault(peer, 0.0)));
    }
    AtomicFile.write(
        file, out -> BitmapEncoder.saveBitmap(chart, out, BitmapEncoder.BitmapFormat.PNG));
  }

  private static List<Double> shares(List<Row> rows, ToDoubleFunction<Row> rate) {
    return rows.stream().map(row -> rate.applyAsDouble(row) / row.target().orElseThrow()).toList();
  }
}
