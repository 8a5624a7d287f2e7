package dev.ventral.internal.image;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The numbers that one plane of an image stores, before a range turns them into brightness.
 *
 * @param alpha opacity from 0 to the top of the type's nominal range, or null if the plane is
 *     opaque
 * @param premultiplied whether the channels have been multiplied by alpha
 * @param whiteIsZero whether low values are bright
 */
record Bands(
    int width,
    int height,
    SampleType type,
    List<Band> channels,
    @Nullable Band alpha,
    boolean premultiplied,
    boolean whiteIsZero) {

  /** One channel. It is safe for several threads. */
  @FunctionalInterface
  interface Band {
    /** Puts {@code count} values from (x, y) into {@code out}. A missing value is NaN. */
    void read(int x, int y, int count, double[] out);
  }

  static Bands opaque(int width, int height, SampleType type, List<Band> channels) {
    return new Bands(width, height, type, channels, null, false, false);
  }

  /** Splits pixels that are already scaled into eight-bit channels. */
  static Bands of(Pixels pixels) {
    int step = pixels.channels();
    List<Band> channels =
        IntStream.range(0, step)
            .<Band>mapToObj(
                channel ->
                    (x, y, count, out) -> {
                      float[] row = new float[count * step];
                      pixels.rows().read(x, y, count, row);
                      for (int i = 0; i < count; i++) {
                        out[i] = 255.0 * row[i * step + channel];
                      }
                    })
            .toList();
    return opaque(pixels.width(), pixels.height(), SampleType.EIGHT_BIT, channels);
  }

  Bands withChannels(List<Band> others) {
    return new Bands(width, height, type, others, alpha, premultiplied, whiteIsZero);
  }

  /** Returns a view of some channels, which are counted from 0. */
  Bands select(List<Integer> indices) {
    return withChannels(indices.stream().map(channels::get).toList());
  }

  Bands crop(Box box) {
    UnaryOperator<Band> shift =
        band -> (x, y, count, out) -> band.read(box.left() + x, box.top() + y, count, out);
    return new Bands(
        box.width(),
        box.height(),
        type,
        channels.stream().map(shift).toList(),
        alpha == null ? null : shift.apply(alpha),
        premultiplied,
        whiteIsZero);
  }

  /** Returns one channel as gray, or two or three as red, green and blue, with alpha over white. */
  Pixels pixels(ValueRange range) {
    int step = channels.size() == 1 ? 1 : 3;
    return new Pixels(
        width,
        height,
        step,
        (x, y, count, out) -> {
          double[] values = new double[count];
          float[] opacity = opacity(x, y, values);
          Arrays.fill(out, 0, count * step, 0);
          for (int c = 0; c < channels.size(); c++) {
            channels.get(c).read(x, y, count, values);
            for (int i = 0; i < count; i++) {
              double value = premultiplied && opacity[i] > 0 ? values[i] / opacity[i] : values[i];
              float level = unit(value, range);
              out[i * step + c] = whiteIsZero ? 1 - level : level;
            }
          }
          for (int i = 0; alpha != null && i < count * step; i++) {
            out[i] = Rasters.overWhite(out[i], opacity[i / step]);
          }
        });
  }

  /** Returns whether alpha looks like opacity: somewhere it is full, or everywhere the same. */
  boolean hasPlausibleAlpha() {
    if (alpha == null) {
      return true;
    }
    DoubleSummaryStatistics values = new DoubleSummaryStatistics();
    double[] row = new double[width];
    for (int y = 0; y < height; y++) {
      alpha.read(0, y, width, row);
      Arrays.stream(row).forEach(values);
    }
    double most = values.getMax() / type.nominal().high();
    return most <= 1.01 && most >= (values.getMin() == values.getMax() ? 0.25 : 0.99);
  }

  private float[] opacity(int x, int y, double[] scratch) {
    float[] opacity = new float[scratch.length];
    if (alpha != null) {
      alpha.read(x, y, scratch.length, scratch);
      for (int i = 0; i < opacity.length; i++) {
        opacity[i] = Resampler.clip((float) (scratch[i] / type.nominal().high()));
      }
    }
    return opacity;
  }

  private static float unit(double value, ValueRange range) {
    return Resampler.clip((float) ((value - range.low()) / range.span()));
  }
}
