package dev.ventral.internal.image;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Chooses the range for an image of more than 8 bits, and refuses one that it would ruin.
 *
 * @param stated the range that the user gave for every type, if any
 * @param learned the range of each type among the training images, by the type's name
 */
public record RangeRule(Optional<ValueRange> stated, Map<String, ValueRange> learned) {
  /** A picture that spans less of its range than two eight-bit levels is blank. */
  private static final double BLANK = 2 / 255.0;

  /** A guessed range must be better filled. Twelve-bit data fills a sixteenth of 16 bits. */
  private static final double BLANK_IF_GUESSED = 1 / 8.0;

  /** A background that drifts just past the range loses nothing by being clipped. */
  private static final double MARGIN = 0.05;

  ValueRange rangeFor(Bands bands) throws IOException {
    Levels levels = new Levels(bands);
    if (levels.bulk().isEmpty() && levels.extent().isEmpty()) {
      throw new IOException("it is blank: every pixel is NaN, missing or transparent");
    }
    if (stated.isPresent()) {
      // A window, as on a CT scan, clips on purpose, so only a picture that misses it is refused.
      ValueRange range = stated.get();
      if (overlap(levels.bulk(), range) < 0 && overlap(levels.extent(), range) < 0) {
        throw refusal(levels, range, "wholly clipped");
      }
      return range;
    }
    ValueRange own = learned.get(bands.type().name());
    if (own != null) {
      return firstThatSuits(levels, List.of(own), BLANK);
    }
    if (!learned.isEmpty()) {
      return firstThatSuits(levels, List.copyOf(new TreeMap<>(learned).values()), BLANK_IF_GUESSED);
    }
    // The model saw only eight-bit images. This one may fill its own type, or hold their levels.
    ValueRange nominal = bands.type().nominal();
    boolean reachesUp =
        levels.bulk().filter(used -> used.high() >= BLANK_IF_GUESSED * nominal.high()).isPresent();
    if (reachesUp && suits(levels, nominal, BLANK)) {
      return nominal;
    }
    return firstThatSuits(
        levels, List.of(nominal, SampleType.EIGHT_BIT.nominal()), BLANK_IF_GUESSED);
  }

  private static ValueRange firstThatSuits(Levels levels, List<ValueRange> ranges, double blank)
      throws IOException {
    for (ValueRange range : ranges) {
      if (suits(levels, range, blank)) {
        return range;
      }
    }
    ValueRange first = ranges.get(0);
    throw refusal(levels, first, isClipped(levels, first) ? "mostly clipped" : "blank");
  }

  private static boolean suits(Levels levels, ValueRange range, double blank) {
    return !isClipped(levels, range) && !isBlank(levels, range, blank);
  }

  private static boolean isClipped(Levels levels, ValueRange range) {
    return levels.shareOutside(range.widened(MARGIN)) > 0.5;
  }

  /** A picture of one value is blank over any range, so the range is not at fault. */
  private static boolean isBlank(Levels levels, ValueRange range, double blank) {
    double needed = blank * range.span();
    return overlap(levels.bulk(), range) < needed
        && levels
            .extent()
            .filter(used -> used.span() > 0 && used.overlap(range) < needed)
            .isPresent();
  }

  private static double overlap(Optional<ValueRange> used, ValueRange range) {
    return used.map(range::overlap).orElse(-1.0);
  }

  private static IOException refusal(Levels levels, ValueRange range, String outcome) {
    return new IOException(
        ("its values run from %s, so the pixel range %s would leave it %s;"
                + " rescale it, or train or extract with --set input.range=LOW,HIGH")
            .formatted(levels.extent().or(levels::bulk).orElseThrow(), range, outcome));
  }
}
