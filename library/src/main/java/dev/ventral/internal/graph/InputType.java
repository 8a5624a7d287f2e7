package dev.ventral.internal.graph;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.image.Image;
import dev.ventral.image.ImageSource;
import dev.ventral.internal.image.PlaneChoice;
import dev.ventral.internal.image.RangeRule;
import dev.ventral.internal.image.RangeSurvey;
import dev.ventral.internal.image.SampleType;
import dev.ventral.internal.image.StoredImage;
import dev.ventral.internal.image.ValueRange;
import dev.ventral.internal.io.Failures;
import dev.ventral.layer.Layer;
import dev.ventral.layer.LayerType;
import dev.ventral.layer.Setting;
import dev.ventral.layer.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOFunction;

/** The layer type {@code input}: a decoded image, resized on the host. Every graph starts here. */
public final class InputType implements LayerType {
  private static final int LONGEST = 16_384;
  private static final Setting<OptionalInt> SIZE =
      Setting.integerOrNone(
          "size",
          OptionalInt.of(300),
          1,
          LONGEST,
          "pixels along the longer side; none keeps every pixel");
  private static final Setting<String> COLOR =
      Setting.choice("color", List.of("gray", "rgb"), "one channel, or three");
  private static final Setting<Integer> MINIMUM =
      Setting.integer(
          "minimum", 1, 1, LONGEST, "a shorter side is extended to this by repeating its edges");
  private static final Setting<Integer> SAMPLE =
      Setting.integer(
          "sample",
          600,
          1,
          1_000_000,
          "most training images that dictionaries, mixtures and prototypes learn from");
  private static final String AUTO = "auto";
  private static final Setting<String> RANGE =
      Setting.text(
          "range",
          AUTO,
          "LOW,HIGH: the values of black and white in images of more than 8 bits; auto learns them");
  private static final Setting<String> CHANNELS =
      Setting.text(
          "channels",
          AUTO,
          "up to three channels to use as colours, counted from 1, such as 1,2,4");
  private static final Setting<OptionalInt> PLANE =
      Setting.integerOrNone(
          "plane",
          OptionalInt.empty(),
          1,
          Integer.MAX_VALUE,
          "the plane to use from a stack, counted from 1");

  /** Learned arrays are named by this and a type of sample, and hold its black and white. */
  private static final String RANGE_OF = "range-";

  @Override
  public String name() {
    return "input";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(SIZE, COLOR, MINIMUM, RANGE, CHANNELS, PLANE, Invariance.SETTING, SAMPLE);
  }

  @Override
  public Layer create(Settings settings) {
    statedRange(settings);
    choice(settings);
    // The runner supplies this layer's output, through pixels().
    return (learned, planner) -> (scope, inputs) -> inputs.get(0);
  }

  /** Returns the most images in the sample that a graph's layers learn from. */
  public static int sampleSize(Graph graph) {
    return graph.nodes().stream()
        .filter(Node::isInput)
        .mapToInt(node -> node.settings().get(SAMPLE))
        .max()
        .orElseThrow();
  }

  /**
   * Measures the values that an image uses. An eight-bit file is not decoded. An unreadable one
   * counts for nothing here, and {@link #pixels} gives its reason.
   */
  public static RangeSurvey measure(Settings settings, ImageSource source) {
    try {
      return statedRange(settings).isEmpty() && source.hasWideSamples()
          ? read(source, image -> StoredImage.behind(image).survey(choice(settings)))
          : RangeSurvey.EMPTY;
    } catch (IOException unreadable) {
      return RangeSurvey.EMPTY;
    }
  }

  /**
   * Returns the layer's learned arrays. There is always at least one, which tells the model from
   * one that was saved before ranges were learned.
   */
  public static Map<String, Array> learn(RangeSurvey survey) {
    Map<String, ValueRange> ranges = new TreeMap<>(survey.ranges());
    ranges.put(SampleType.EIGHT_BIT.name(), SampleType.EIGHT_BIT.nominal());
    Map<String, Array> learned = new TreeMap<>();
    ranges.forEach(
        (type, range) ->
            learned.put(
                RANGE_OF + type,
                Array.of(Shape.of(2), new float[] {(float) range.low(), (float) range.high()})));
    return learned;
  }

  /**
   * Returns the layer's output for a decoded image.
   *
   * @param learned what {@link #learn} gave, or nothing for a model saved before ranges were
   *     learned
   * @throws IOException with the reason why the image is left out
   */
  public static Array pixels(Settings settings, Map<String, Array> learned, Image image)
      throws IOException {
    return resized(settings, view(settings, learned, image));
  }

  /** Returns why {@link #pixels} would leave an image out, if it would. */
  public static Optional<String> refusal(
      Settings settings, Map<String, Array> learned, ImageSource source) {
    try {
      read(source, image -> view(settings, learned, image).width());
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of(Failures.reason(e));
    }
  }

  private static StoredImage view(Settings settings, Map<String, Array> learned, Image image)
      throws IOException {
    StoredImage stored = StoredImage.behind(image);
    // A model without ranges reads files as it did in training. It never met an unscaled array.
    return learned.isEmpty() && !stored.isArray()
        ? stored.firstPage()
        : stored.view(choice(settings), new RangeRule(statedRange(settings), ranges(learned)));
  }

  /** As {@link ImageSource#read}, for a use that may refuse the image. */
  public static <T> T read(ImageSource source, IOFunction<Image, T> use) throws IOException {
    try {
      return source.read(use.asFunction());
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  private static Map<String, ValueRange> ranges(Map<String, Array> learned) {
    Map<String, ValueRange> ranges = new TreeMap<>();
    learned.forEach(
        (name, ends) ->
            ranges.put(
                name.substring(RANGE_OF.length()), new ValueRange(ends.data()[0], ends.data()[1])));
    ranges.remove(SampleType.EIGHT_BIT.name());
    return ranges;
  }

  private static Optional<ValueRange> statedRange(Settings settings) {
    String form = "two numbers in rising order, such as 0,4095";
    double[] ends = numbers(settings, RANGE, form);
    if (ends.length == 0) {
      return Optional.empty();
    }
    if (ends.length != 2 || ends[0] >= ends[1] || !Double.isFinite(ends[1] - ends[0])) {
      throw malformed(settings, RANGE, form);
    }
    return Optional.of(new ValueRange(ends[0], ends[1]));
  }

  private static PlaneChoice choice(Settings settings) {
    String form = "one to three channel numbers, counted from 1, such as 1,2,4";
    double[] channels = numbers(settings, CHANNELS, form);
    if (channels.length > 3 || Arrays.stream(channels).anyMatch(c -> c < 1 || c != (int) c)) {
      throw malformed(settings, CHANNELS, form);
    }
    return new PlaneChoice(
        settings.get(PLANE), Arrays.stream(channels).mapToObj(c -> (int) c).toList());
  }

  /** Reads a TOML list or numbers separated by commas, and gives none for {@code auto}. */
  private static double[] numbers(Settings settings, Setting<String> setting, String form) {
    String text = settings.get(setting).strip();
    try {
      return text.equalsIgnoreCase(AUTO)
          ? new double[0]
          : Stream.of(text.replaceAll("^\\[|]$", "").split(",", -1))
              .mapToDouble(Double::parseDouble)
              .toArray();
    } catch (NumberFormatException e) {
      throw malformed(settings, setting, form);
    }
  }

  private static IllegalArgumentException malformed(
      Settings settings, Setting<String> setting, String form) {
    return new IllegalArgumentException(
        "%s must be auto or %s, not '%s'".formatted(setting.name(), form, settings.get(setting)));
  }

  private static Array resized(Settings settings, StoredImage image) {
    int channels = settings.get(COLOR).equals("rgb") ? 3 : 1;
    OptionalInt size = settings.get(SIZE);
    Array pixels =
        size.isPresent()
            ? image.fit(size.getAsInt(), channels)
            : image.resample(image.height(), image.width(), channels);
    return extended(pixels, settings.get(MINIMUM), Invariance.of(settings) != Invariance.NONE);
  }

  private static Array extended(Array pixels, int minimum, boolean evenly) {
    int height = pixels.shape().extent(0);
    int width = pixels.shape().extent(1);
    if (Math.min(height, width) >= minimum) {
      return pixels;
    }
    int channels = pixels.shape().columns();
    int tall = extent(height, minimum, evenly);
    int wide = extent(width, minimum, evenly);
    Array extended = Array.zeros(Shape.of(tall, wide, channels));
    for (int y = 0; y < tall; y++) {
      for (int x = 0; x < wide; x++) {
        int source = nearest(y, tall, height) * width + nearest(x, wide, width);
        System.arraycopy(
            pixels.data(), source * channels, extended.data(), (y * wide + x) * channels, channels);
      }
    }
    return extended;
  }

  /** A side that grows evenly, by as much at each end, is extended alike in a mirror image. */
  private static int extent(int side, int minimum, boolean evenly) {
    int missing = Math.max(minimum - side, 0);
    return side + missing + (evenly ? missing % 2 : 0);
  }

  /** Returns the nearest index of a short axis that is centred on a long one. */
  private static int nearest(int index, int outer, int inner) {
    return Math.max(0, Math.min(inner - 1, index - (outer - inner) / 2));
  }
}
