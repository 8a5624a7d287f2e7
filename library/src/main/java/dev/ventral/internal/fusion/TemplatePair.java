package dev.ventral.internal.fusion;

import dev.ventral.engine.Array;
import dev.ventral.job.Job;
import java.util.Arrays;

/**
 * The templates of two features, and the canonical correlation that they reach.
 *
 * <p>They are found by projected gradient ascent in (μ₁, ln σ₁, μ₂, ln σ₂). The bounds keep each
 * template nearly monotone over the data; with looser ones, accuracy is erratic.
 */
public record TemplatePair(Template first, Template second, double correlation) {
  private static final double[] START = {-2, Math.log(2), -2, Math.log(2)};
  private static final double[] LOWER = {-4, 0, -4, 0};
  private static final double[] UPPER = {-2, Math.log(4), -2, Math.log(4)};
  private static final double FIRST_STEP = 0.5;
  private static final double LAST_STEP = 0.02;
  private static final int TRIALS = 20;

  /** Rounding noise, which depends on the order of the columns, must not steer the search. */
  private static final double NOISE = 1e-10;

  /** Fits two standardised features of the same rows. */
  static TemplatePair fit(Job job, Array first, Array second) {
    double[] point = START;
    Correlation start = correlate(first, second, point);
    double best = start.value();
    double[] direction = ascent(point, start.gradient());
    double step = FIRST_STEP;
    for (int trial = 0; trial < TRIALS && step >= LAST_STEP && direction.length > 0; trial++) {
      job.checkCancelled();
      double[] next = new double[point.length];
      for (int i = 0; i < next.length; i++) {
        next[i] = Math.max(LOWER[i], Math.min(point[i] + step * direction[i], UPPER[i]));
      }
      Correlation there = correlate(first, second, next);
      if (there.value() > best + NOISE) {
        point = next;
        best = there.value();
        direction = ascent(point, there.gradient());
      } else {
        step /= 2;
      }
    }
    return new TemplatePair(template(point, 0), template(point, 1), best);
  }

  static Correlation correlate(Array first, Array second, double[] point) {
    return new Correlation(
        new View(first, template(point, 0)), new View(second, template(point, 1)));
  }

  /** Returns the unit gradient without what pushes through a bound, or nothing if it is zero. */
  private static double[] ascent(double[] point, double[] gradient) {
    double[] free = new double[gradient.length];
    Arrays.setAll(
        free, i -> (gradient[i] < 0 ? point[i] > LOWER[i] : point[i] < UPPER[i]) ? gradient[i] : 0);
    double norm = Math.sqrt(Arrays.stream(free).map(x -> x * x).sum());
    return norm > NOISE ? Arrays.stream(free).map(x -> x / norm).toArray() : new double[0];
  }

  private static Template template(double[] point, int view) {
    return new Template(point[2 * view], Math.exp(point[2 * view + 1]));
  }
}
