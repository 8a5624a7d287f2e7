package dev.ventral.internal.image;

import java.util.Arrays;

/**
 * An opaque picture that is read a row at a time, so that a large one is never copied.
 *
 * @param channels 1 for gray or 3 for RGB
 */
public record Pixels(int width, int height, int channels, Rows rows) {
  private static final float[] UNIT = new float[256];

  static {
    for (int level = 0; level < UNIT.length; level++) {
      UNIT[level] = level / 255f;
    }
  }

  /** The source of the values. It is safe for several threads. */
  @FunctionalInterface
  public interface Rows {
    /** Puts {@code count} pixels from (x, y) into {@code out}, interleaved and in [0, 1]. */
    void read(int x, int y, int count, float[] out);
  }

  /** Wraps interleaved gray or RGB bytes. */
  public static Pixels of(int width, int height, int channels, byte[] samples) {
    return new Pixels(
        width,
        height,
        channels,
        (x, y, count, out) -> {
          int start = (y * width + x) * channels;
          for (int i = 0; i < count * channels; i++) {
            out[i] = unit(samples[start + i]);
          }
        });
  }

  /** Wraps interleaved gray or RGB values. */
  public static Pixels of(int width, int height, int channels, float[] samples) {
    return new Pixels(
        width,
        height,
        channels,
        (x, y, count, out) ->
            System.arraycopy(samples, (y * width + x) * channels, out, 0, count * channels));
  }

  /** Returns an unsigned byte's value in [0, 1]. */
  static float unit(byte sample) {
    return UNIT[sample & 0xff];
  }

  /** Returns a view of this frame at a place on a white canvas, inside which it lies. */
  Pixels onCanvas(int left, int top, int canvasWidth, int canvasHeight) {
    if (canvasWidth == width && canvasHeight == height) {
      return this;
    }
    return new Pixels(
        canvasWidth,
        canvasHeight,
        channels,
        (x, y, count, out) -> {
          int from = Math.max(x, left);
          int covered = Math.min(x + count, left + width) - from;
          int start = 0;
          int end = 0;
          if (y >= top && y < top + height && covered > 0) {
            start = (from - x) * channels;
            end = start + covered * channels;
            rows.read(from - left, y - top, covered, out);
            System.arraycopy(out, 0, out, start, end - start);
          }
          Arrays.fill(out, 0, start, 1);
          Arrays.fill(out, end, count * channels, 1);
        });
  }

  /** Returns a view of a rectangle. */
  Pixels crop(Box box) {
    if (box.width() == width && box.height() == height) {
      return this;
    }
    return new Pixels(
        box.width(),
        box.height(),
        channels,
        (x, y, count, out) -> rows.read(box.left() + x, box.top() + y, count, out));
  }
}
