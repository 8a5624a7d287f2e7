package dev.ventral.internal.image;

import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.DataBufferByte;
import java.awt.image.IndexColorModel;
import java.awt.image.PixelInterleavedSampleModel;
import java.awt.image.Raster;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Reads the stored values of a {@link BufferedImage}. Its own {@code getRGB} takes gray to be
 * linear and brightens it, applies profiles, and keeps only 8 bits.
 */
public final class Rasters {
  private Rasters() {}

  /** Returns a view of the image, with alpha over white. */
  public static Pixels pixels(BufferedImage image) {
    return pixels(image, image.getColorModel().hasAlpha());
  }

  /** Returns a view of the image that keeps samples of more than 8 bits as they are stored. */
  public static StoredImage stored(BufferedImage image) {
    return StoredImage.of(planes(image), Orientation.UPRIGHT);
  }

  static Planes planes(BufferedImage image) {
    return planes(image, image.getColorModel().hasAlpha());
  }

  static Planes planes(BufferedImage image, boolean hasAlpha) {
    Pixels pixels = pixels(image, hasAlpha);
    ColorModel model = image.getColorModel();
    int space = model.getColorSpace().getType();
    SampleType type = sampleType(image);
    if (!type.isWide()
        || model instanceof IndexColorModel
        || (space != ColorSpace.TYPE_GRAY && space != ColorSpace.TYPE_RGB)) {
      return Planes.of(pixels);
    }
    Raster raster = image.getRaster();
    return new Planes.Single(
        pixels,
        new Bands(
            pixels.width(),
            pixels.height(),
            type,
            IntStream.range(0, pixels.channels()).mapToObj(c -> band(raster, c)).toList(),
            hasAlpha ? band(raster, pixels.channels()) : null,
            hasAlpha && model.isAlphaPremultiplied(),
            false));
  }

  private static SampleType sampleType(BufferedImage image) {
    return switch (image.getRaster().getDataBuffer().getDataType()) {
      case DataBuffer.TYPE_FLOAT, DataBuffer.TYPE_DOUBLE -> SampleType.FLOAT;
      case DataBuffer.TYPE_SHORT -> SampleType.signed(Short.SIZE);
      default -> SampleType.unsigned(image.getColorModel().getComponentSize(0));
    };
  }

  private static Bands.Band band(Raster raster, int band) {
    boolean unsignedInt = raster.getDataBuffer().getDataType() == DataBuffer.TYPE_INT;
    return (x, y, count, out) -> {
      raster.getSamples(x, y, count, 1, band, out);
      for (int i = 0; unsignedInt && i < count; i++) {
        out[i] += out[i] < 0 ? 0x1p32 : 0;
      }
    };
  }

  /** Returns a view in which a band after the colours is alpha, or else is ignored. */
  static Pixels pixels(BufferedImage image, boolean hasAlpha) {
    ColorModel model = image.getColorModel();
    int space = model.getColorSpace().getType();
    int channels = space == ColorSpace.TYPE_GRAY ? 1 : 3;
    boolean plain = space == ColorSpace.TYPE_GRAY || space == ColorSpace.TYPE_RGB;
    Raster raster = image.getRaster();
    Pixels.Rows rows;
    if (model instanceof IndexColorModel palette) {
      rows = paletteRows(raster, palette);
    } else if (plain && isOpaqueBytes(model, raster)) {
      rows = byteRows(raster, channels);
    } else if (plain || space == ColorSpace.TYPE_CMYK) {
      rows = componentRows(raster, model, channels, hasAlpha);
    } else {
      rows =
          (x, y, count, out) -> {
            for (int i = 0; i < count; i++) {
              putArgb(image.getRGB(x + i, y), out, 3 * i);
            }
          };
    }
    return new Pixels(image.getWidth(), image.getHeight(), channels, rows);
  }

  /** Leaves an opaque value exactly as it is. */
  static float overWhite(float value, float alpha) {
    return value * alpha + (1 - alpha);
  }

  private static boolean isOpaqueBytes(ColorModel model, Raster raster) {
    return model instanceof ComponentColorModel
        && !model.hasAlpha()
        && Arrays.stream(model.getComponentSize()).allMatch(bits -> bits == Byte.SIZE)
        && raster.getSampleModel() instanceof PixelInterleavedSampleModel
        && raster.getDataBuffer() instanceof DataBufferByte;
  }

  /** The common case, straight from the array. */
  private static Pixels.Rows byteRows(Raster raster, int channels) {
    PixelInterleavedSampleModel layout = (PixelInterleavedSampleModel) raster.getSampleModel();
    byte[] samples = ((DataBufferByte) raster.getDataBuffer()).getData();
    int step = layout.getPixelStride();
    if (step == channels
        && Arrays.equals(layout.getBandOffsets(), IntStream.range(0, channels).toArray())
        && raster.getParent() == null
        && raster.getDataBuffer().getOffset() == 0
        && layout.getScanlineStride() == raster.getWidth() * channels) {
      return Pixels.of(raster.getWidth(), raster.getHeight(), channels, samples).rows();
    }
    return (x, y, count, out) -> {
      int column = x - raster.getSampleModelTranslateX();
      int row = y - raster.getSampleModelTranslateY();
      for (int c = 0; c < channels; c++) {
        int at = raster.getDataBuffer().getOffset() + layout.getOffset(column, row, c);
        for (int i = 0; i < count; i++) {
          out[i * channels + c] = Pixels.unit(samples[at + i * step]);
        }
      }
    };
  }

  private static Pixels.Rows paletteRows(Raster raster, IndexColorModel palette) {
    float[] colours = new float[3 * palette.getMapSize()];
    for (int index = 0; index < palette.getMapSize(); index++) {
      putArgb(palette.getRGB(index), colours, 3 * index);
    }
    return (x, y, count, out) -> {
      int[] indices = raster.getSamples(x, y, count, 1, 0, new int[count]);
      for (int i = 0; i < count; i++) {
        int from = 3 * Math.min(indices[i], palette.getMapSize() - 1);
        out[3 * i] = colours[from];
        out[3 * i + 1] = colours[from + 1];
        out[3 * i + 2] = colours[from + 2];
      }
    };
  }

  private static void putArgb(int argb, float[] out, int at) {
    float alpha = Pixels.unit((byte) (argb >> 24));
    for (int c = 0; c < 3; c++) {
      out[at + c] = overWhite(Pixels.unit((byte) (argb >> (16 - 8 * c))), alpha);
    }
  }

  /** Gray, RGB or CMYK of any depth, with or without alpha. */
  private static Pixels.Rows componentRows(
      Raster raster, ColorModel model, int channels, boolean hasAlpha) {
    int bands = raster.getNumBands();
    int colours = model.getNumColorComponents();
    boolean inks = colours > channels;
    return (x, y, count, out) -> {
      float[] samples = unitSamples(raster, model, x, y, count);
      for (int i = 0; i < count; i++) {
        int at = i * bands;
        float alpha = hasAlpha ? samples[at + colours] : 1;
        float unmultiply = model.isAlphaPremultiplied() && alpha > 0 ? 1 / alpha : 1;
        for (int c = 0; c < channels; c++) {
          float value = Resampler.clip(samples[at + c] * unmultiply);
          if (inks) {
            value = (1 - value) * (1 - Resampler.clip(samples[at + 3] * unmultiply));
          }
          out[i * channels + c] = overWhite(value, alpha);
        }
      }
    };
  }

  /** Returns interleaved samples, with an integer type's whole range mapped to [0, 1]. */
  private static float[] unitSamples(Raster raster, ColorModel model, int x, int y, int count) {
    int bands = raster.getNumBands();
    int type = raster.getDataBuffer().getDataType();
    float[] samples = raster.getPixels(x, y, count, 1, new float[count * bands]);
    boolean real = type == DataBuffer.TYPE_FLOAT || type == DataBuffer.TYPE_DOUBLE;
    for (int band = 0; band < Math.min(bands, model.getNumComponents()); band++) {
      float maximum = real ? 1 : (1L << model.getComponentSize(band)) - 1;
      for (int i = band; i < samples.length; i += bands) {
        float sample = samples[i];
        if (type == DataBuffer.TYPE_SHORT) {
          sample -= Short.MIN_VALUE;
        } else if (type == DataBuffer.TYPE_INT && sample < 0) {
          sample += 0x1p32f;
        }
        samples[i] = Resampler.clip(sample / maximum);
      }
    }
    return samples;
  }
}
