package dev.ventral.internal.graph;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.image.Image;
import dev.ventral.layer.Layer;
import dev.ventral.layer.LayerType;
import dev.ventral.layer.Setting;
import dev.ventral.layer.Settings;
import java.util.List;
import java.util.OptionalInt;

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

  @Override
  public String name() {
    return "input";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(SIZE, COLOR, MINIMUM);
  }

  @Override
  public Layer create(Settings settings) {
    // The runner supplies this layer's output, through pixels().
    return (learned, planner) -> (scope, inputs) -> inputs.get(0);
  }

  public static Array pixels(Settings settings, Image image) {
    int channels = settings.get(COLOR).equals("rgb") ? 3 : 1;
    OptionalInt size = settings.get(SIZE);
    Array pixels =
        size.isPresent()
            ? image.fit(size.getAsInt(), channels)
            : image.pixels(image.height(), image.width(), channels);
    return extended(pixels, settings.get(MINIMUM));
  }

  private static Array extended(Array pixels, int minimum) {
    int height = pixels.shape().extent(0);
    int width = pixels.shape().extent(1);
    if (Math.min(height, width) >= minimum) {
      return pixels;
    }
    int channels = pixels.shape().columns();
    int tall = Math.max(height, minimum);
    int wide = Math.max(width, minimum);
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

  /** Returns the nearest index of a short axis that is centred on a long one. */
  private static int nearest(int index, int outer, int inner) {
    return Math.max(0, Math.min(inner - 1, index - (outer - inner) / 2));
  }
}
