package dev.ventral.internal.image;

import java.math.BigDecimal;
import java.math.MathContext;

/** An interval of stored values. As a scale, {@code low} is black and {@code high} is white. */
public record ValueRange(double low, double high) {
  double span() {
    return high - low;
  }

  boolean contains(double value) {
    return value >= low && value <= high;
  }

  /** Returns this range with {@code spans} times its span added at each end. */
  ValueRange widened(double spans) {
    return new ValueRange(low - spans * span(), high + spans * span());
  }

  /** Returns the length of the part that lies in both ranges, or a negative number if none does. */
  double overlap(ValueRange other) {
    return Math.min(high, other.high) - Math.max(low, other.low);
  }

  @Override
  public String toString() {
    return text(low) + " to " + text(high);
  }

  private static String text(double value) {
    if (value == (long) value) {
      return Long.toString((long) value);
    }
    return BigDecimal.valueOf(value).round(new MathContext(5)).stripTrailingZeros().toString();
  }
}
