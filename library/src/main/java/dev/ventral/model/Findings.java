package dev.ventral.model;

import dev.ventral.engine.Array;
import dev.ventral.internal.fit.Scorer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an experiment measured, beside what was published.
 *
 * @param tables the figures; a row's name is unique among all of them
 * @param charts curves to plot
 * @param dictionaries learned atoms to draw
 * @param notes what a reader must know, such as where the run was smaller than the published one
 */
public record Findings(
    List<Table> tables, List<Chart> charts, List<Tiles> dictionaries, List<String> notes) {
  /**
   * Figures that belong together.
   *
   * @param title what they are, and their unit
   * @param rows the figures
   */
  public record Table(String title, List<Row> rows) {}

  /**
   * One figure.
   *
   * @param name what it is
   * @param measured our value, or null for one that is only quoted
   * @param deviation its spread over trials, or null if there was one trial
   * @param published the paper's value, or null if it gives none
   * @param overall where our value is a mean over classes, the share of all test images that are
   *     right
   */
  public record Row(
      String name,
      @Nullable Double measured,
      @Nullable Double deviation,
      @Nullable Double published,
      @Nullable Double overall) {
    /** Makes a figure that is not a mean over classes. */
    public Row(
        String name,
        @Nullable Double measured,
        @Nullable Double deviation,
        @Nullable Double published) {
      this(name, measured, deviation, published, null);
    }

    /** Makes a row from each trial's mean over classes, and the share of all test images right. */
    public static Row ofAccuracy(
        String name, List<Double> trials, double overall, @Nullable Double published) {
      return new Row(
          name,
          Scorer.mean(trials),
          trials.size() > 1 ? Scorer.deviation(trials) : null,
          published,
          overall);
    }
  }

  /**
   * Curves on shared axes.
   *
   * @param title what they show
   * @param xLabel the horizontal axis
   * @param yLabel the vertical axis
   * @param series the curves
   */
  public record Chart(String title, String xLabel, String yLabel, List<Series> series) {}

  /**
   * One curve.
   *
   * @param name what it shows
   * @param x where it was measured
   * @param y the value at each x
   */
  public record Series(String name, List<Double> x, List<Double> y) {}

  /**
   * Atoms that are small pictures.
   *
   * @param title which dictionary they are
   * @param atoms {@code [m, side, side, channels]}
   */
  public record Tiles(String title, Array atoms) {}
}
