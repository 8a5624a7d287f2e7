package dev.ventral.internal.graph;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.layer.Setting;
import dev.ventral.layer.Settings;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;

/**
 * The views of a picture over which its features are averaged.
 *
 * <p>Mirroring a picture, or with eight views or more giving it a quarter turn, only reorders its
 * views. So their mean stays the same, whatever the layers compute.
 */
public enum Invariance {
  /** The picture as it is. */
  NONE(1),
  /** The picture, and its mirror image from left to right. */
  MIRROR(2),
  /** Its four quarter turns, and their mirror images. */
  QUARTER_TURNS(8),
  /** Those eight, and the same eight of the picture turned by 45°. */
  ANY_ANGLE(16);

  /** The setting of the layer type {@code input} that chooses the views. */
  static final Setting<String> SETTING =
      Setting.choice(
          "invariance",
          Arrays.stream(values()).map(Invariance::key).toList(),
          "average the features over 1, 2, 8 or 16 mirrored and turned views of the image");

  // Each bit of a view's number stands for one change to the picture.
  private static final int LEFT_RIGHT = 1;
  private static final int UP_DOWN = 2;
  private static final int TRANSPOSED = 4;
  private static final int OBLIQUE = 8;

  private static final double COS_45 = Math.sqrt(0.5);

  private final int views;

  Invariance(int views) {
    this.views = views;
  }

  /** Returns what the settings of an {@code input} layer ask for. */
  public static Invariance of(Settings input) {
    return valueOf(input.get(SETTING).toUpperCase(Locale.ROOT).replace('-', '_'));
  }

  /** Returns the number of views. */
  public int views() {
    return views;
  }

  /** Returns one view of pixels {@code [h, w, channels]}. View 0 is the array itself. */
  public Array view(Array pixels, int view) {
    if (Objects.checkIndex(view, views) == 0) {
      return pixels;
    }
    Array seen = Array.zeros(shapeOf(view, pixels.shape()));
    float[] from = pixels.data();
    float[] to = seen.data();
    int channels = pixels.shape().columns();
    forEachLink(
        view,
        pixels.shape(),
        (inView, inPicture, weight) -> {
          for (int channel = 0; channel < channels; channel++) {
            to[inView * channels + channel] += weight * from[inPicture * channels + channel];
          }
        });
    return seen;
  }

  /**
   * Moves values {@code [h, w, channels]} from the pixels of a view back to those of the picture,
   * which has the given shape. Their sum stays the same.
   */
  public Array restore(Array values, int view, Shape picture) {
    int channels = values.shape().columns();
    Array restored = Array.zeros(picture.withColumns(channels));
    float[] from = values.data();
    float[] to = restored.data();
    forEachLink(
        Objects.checkIndex(view, views),
        picture,
        (inView, inPicture, weight) -> {
          for (int channel = 0; channel < channels; channel++) {
            to[inPicture * channels + channel] += weight * from[inView * channels + channel];
          }
        });
    return restored;
  }

  private String key() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** An oblique view is a square of the picture's area, so no side falls below the shorter one. */
  private static Shape shapeOf(int view, Shape picture) {
    if (has(view, OBLIQUE)) {
      int side = (int) Math.round(Math.sqrt(picture.rows()));
      return Shape.of(side, side, picture.columns());
    }
    return has(view, TRANSPOSED)
        ? Shape.of(picture.extent(1), picture.extent(0), picture.columns())
        : picture;
  }

  /** Visits, for each pixel of a view, the pixels of the picture that it is a weighted mean of. */
  private static void forEachLink(int view, Shape picture, Link link) {
    Shape shape = shapeOf(view, picture);
    int height = shape.extent(0);
    int width = shape.extent(1);
    for (int y = 0; y < height; y++) {
      int down = has(view, UP_DOWN) ? height - 1 - y : y;
      for (int x = 0; x < width; x++) {
        int across = has(view, LEFT_RIGHT) ? width - 1 - x : x;
        int row = has(view, TRANSPOSED) ? across : down;
        int column = has(view, TRANSPOSED) ? down : across;
        if (has(view, OBLIQUE)) {
          double centre = (width - 1) / 2.0;
          interpolate(y * width + x, row - centre, column - centre, picture, link);
        } else {
          link.accept(y * width + x, row * picture.extent(1) + column, 1);
        }
      }
    }
  }

  /** Turns a pixel's offset from the centre by 45°, and links it to the four pixels round it. */
  private static void interpolate(
      int inView, double down, double across, Shape picture, Link link) {
    int height = picture.extent(0);
    int width = picture.extent(1);
    double y = (height - 1) / 2.0 + COS_45 * (down + across);
    double x = (width - 1) / 2.0 + COS_45 * (across - down);
    int top = (int) Math.floor(y);
    int left = (int) Math.floor(x);
    for (int row = top; row <= top + 1; row++) {
      for (int column = left; column <= left + 1; column++) {
        double weight = (1 - Math.abs(y - row)) * (1 - Math.abs(x - column));
        link.accept(inView, reflect(row, height) * width + reflect(column, width), (float) weight);
      }
    }
  }

  /** Beyond its edge a picture goes on as its mirror image, which has the same texture. */
  private static int reflect(int index, int extent) {
    if (index >= 0 && index < extent) {
      return index;
    }
    int place = Math.floorMod(index, 2 * extent);
    return place < extent ? place : 2 * extent - 1 - place;
  }

  private static boolean has(int view, int change) {
    return (view & change) != 0;
  }

  private interface Link {
    void accept(int inView, int inPicture, float weight);
  }
}
