package dev.ventral.internal.jmh;

import dev.ventral.internal.io.AtomicFile;
import java.awt.Color;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.knowm.xchart.AnnotationText;
import org.knowm.xchart.BitmapEncoder;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.XYChartBuilder;
import org.knowm.xchart.XYSeries;
import org.knowm.xchart.style.Styler;

/** Draws each preset's accuracy against its speed. */
final class PresetPlot {
  /** How far a name stands above its point, in percentage points. */
  private static final double RAISED = 0.8;

  private PresetPlot() {}

  /** Takes both figures by the preset's name, and draws the presets that have both. */
  static void write(Map<String, Double> rates, Map<String, Double> accuracies, Path file)
      throws IOException {
    List<String> names = rates.keySet().stream().filter(accuracies::containsKey).toList();
    List<Double> across = names.stream().map(rates::get).toList();
    List<Double> up = names.stream().map(accuracies::get).toList();
    XYChart chart =
        new XYChartBuilder()
            .width(1000)
            .height(640)
            .theme(Styler.ChartTheme.Matlab)
            .xAxisTitle("images a second, on one thread")
            .yAxisTitle("accuracy on Caltech-101, in percent")
            .build();
    chart
        .getStyler()
        .setDefaultSeriesRenderStyle(XYSeries.XYSeriesRenderStyle.Scatter)
        .setXAxisLogarithmic(true)
        .setLegendVisible(false)
        .setChartBackgroundColor(Color.WHITE);
    chart.addSeries("presets", across, up);
    for (int i = 0; i < names.size(); i++) {
      chart.addAnnotation(
          new AnnotationText(names.get(i), across.get(i), up.get(i) + RAISED, false));
    }
    AtomicFile.write(
        file, out -> BitmapEncoder.saveBitmap(chart, out, BitmapEncoder.BitmapFormat.PNG));
  }
}
