package dev.ventral.internal.image;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.DoubleStream;

/**
 * The values that a set of images uses, for each type of sample. It is immutable and small, and
 * merging in any order gives the same result.
 */
public final class RangeSurvey implements Serializable {
  /** The survey of no images, or of eight-bit ones alone. */
  public static final RangeSurvey EMPTY = new RangeSurvey(Map.of());

  private static final long serialVersionUID = 1;

  /**
   * Data that fill half of 0 to one of these keep that scale, as an eight-bit copy of them does.
   */
  private static final List<Integer> USUAL_WHITES = List.of(1, 255, 1023, 4095, 16_383, 65_535);

  /** Resampling and rounding leave values a little outside the scale that they were meant for. */
  private static final double OVERSHOOT = 0.01;

  private final TreeMap<String, Extremes> byType;

  private RangeSurvey(Map<String, Extremes> byType) {
    this.byType = new TreeMap<>(byType);
  }

  /** Returns the survey of one image. */
  static RangeSurvey of(SampleType type, ValueRange extent) {
    // Adding zero turns -0.0 into 0.0.
    double[] low = {extent.low() + 0.0};
    double[] negatedHigh = {0.0 - extent.high()};
    return new RangeSurvey(Map.of(type.name(), new Extremes(1, low, negatedHigh)));
  }

  public RangeSurvey merge(RangeSurvey other) {
    TreeMap<String, Extremes> both = new TreeMap<>(byType);
    other.byType.forEach((type, extremes) -> both.merge(type, extremes, Extremes::merge));
    return new RangeSurvey(both);
  }

  /** Returns the range to read each type over, by the type's name. */
  public Map<String, ValueRange> ranges() {
    Map<String, ValueRange> ranges = new TreeMap<>();
    byType.forEach((type, extremes) -> ranges.put(type, scale(extremes.extent())));
    return ranges;
  }

  /** Returns the range over which to read data that uses these values. */
  static ValueRange scale(ValueRange used) {
    for (int white : USUAL_WHITES) {
      ValueRange tolerated = new ValueRange(0, white).widened(OVERSHOOT);
      boolean fits = tolerated.contains(used.low()) && tolerated.contains(used.high());
      if (fits && (used.span() >= white / 2.0 || used.span() == 0)) {
        return new ValueRange(0, white);
      }
    }
    // A model stores float32, so round outwards.
    float low = (float) used.low();
    float high = (float) used.high();
    return new ValueRange(
        low > used.low() ? Math.nextDown(low) : low,
        high < used.high() || high == low ? Math.nextUp(high) : high);
  }

  /** The lowest lows and the highest highs among some images, most extreme first. */
  private static final class Extremes implements Serializable {
    private static final long serialVersionUID = 1;
    private static final int KEPT = 64;

    /** An image that lies this many spans beyond nine tenths of the set is in other units. */
    private static final double STRAY_SPANS = 16;

    private final long images;
    private final double[] lows;
    private final double[] negatedHighs;

    Extremes(long images, double[] lows, double[] negatedHighs) {
      this.images = images;
      this.lows = lows;
      this.negatedHighs = negatedHighs;
    }

    Extremes merge(Extremes other) {
      return new Extremes(
          images + other.images, least(lows, other.lows), least(negatedHighs, other.negatedHighs));
    }

    /** Returns the values that the images use, leaving out a few strays that would flatten all. */
    ValueRange extent() {
      int doubted = (int) Math.min(KEPT - 1, images / 10);
      ValueRange most = new ValueRange(lows[doubted], -negatedHighs[doubted]);
      if (most.span() == 0) {
        return new ValueRange(lows[0], -negatedHighs[0]);
      }
      ValueRange fence = most.widened(STRAY_SPANS);
      return new ValueRange(
          firstInside(fence, Arrays.stream(lows)),
          firstInside(fence, Arrays.stream(negatedHighs).map(value -> -value)));
    }

    private static double firstInside(ValueRange fence, DoubleStream values) {
      return values.filter(fence::contains).findFirst().orElseThrow();
    }

    private static double[] least(double[] some, double[] more) {
      return DoubleStream.concat(Arrays.stream(some), Arrays.stream(more))
          .sorted()
          .limit(KEPT)
          .toArray();
    }
  }
}
