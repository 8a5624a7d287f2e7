package dev.ventral.image;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.internal.image.ArrayImages;
import dev.ventral.internal.image.ImageHandle;
import dev.ventral.internal.image.Orientation;
import dev.ventral.internal.image.Pixels;
import dev.ventral.internal.image.Rasters;
import dev.ventral.internal.image.StoredImage;
import java.awt.image.BufferedImage;

/**
 * A decoded picture, upright and opaque.
 *
 * <p>An image is a view of the pixels that it was made from, so leave those unchanged. It is safe
 * for several threads.
 */
public final class Image extends ImageHandle {
  Image(StoredImage stored) {
    super(stored);
  }

  Image(Pixels pixels, Orientation orientation) {
    this(StoredImage.of(pixels, orientation));
  }

  /** Takes the stored values of an AWT image, with no gamma or profile, and alpha over white. */
  public static Image of(BufferedImage image) {
    return new Image(Rasters.stored(image));
  }

  /**
   * Takes gray or RGB values in [0, 1].
   *
   * @param pixels {@code [height, width, 1]}, {@code [height, width, 3]} or {@code [height, width]}
   */
  public static Image of(Array pixels) {
    Shape shape = pixels.shape();
    int channels = channels(shape);
    checkSize(shape.extent(0), shape.extent(1), channels);
    for (float value : pixels.data()) {
      if (!(value >= 0 && value <= 1)) {
        throw new IllegalArgumentException(
            "pixel value %s is outside 0 to 1; divide 8-bit values by 255, or use Image.ofValues"
                .formatted(value));
      }
    }
    return new Image(
        Pixels.of(shape.extent(1), shape.extent(0), channels, pixels.data()), Orientation.UPRIGHT);
  }

  /**
   * Takes values of any range, as a TIFF file of floats holds them. A model reads them over the
   * range that it learned, and NaN marks a missing value.
   *
   * @param values {@code [height, width]} or {@code [height, width, channels]}; the setting {@code
   *     input.channels} chooses among more than three
   */
  public static Image ofValues(Array values) {
    return ofValues(values, "float32");
  }

  /**
   * Takes values that were stored in another type, and treats them as a file of that type.
   *
   * @param type NumPy's name for it, such as {@code bool}, {@code uint8} or {@code int16}
   */
  public static Image ofValues(Array values, String type) {
    Shape shape = values.shape();
    int channels = channels(shape);
    if (shape.size() == 0) {
      throw new IllegalArgumentException("shape %s holds no pixels".formatted(shape));
    }
    return new Image(
        ArrayImages.of(shape.extent(1), shape.extent(0), channels, values.data(), type));
  }

  /**
   * Takes unsigned 8-bit samples, row by row from the top.
   *
   * @param channels 1 for gray, or 3 for interleaved red, green and blue
   */
  public static Image ofBytes(int width, int height, int channels, byte[] samples) {
    checkSize(height, width, channels);
    long needed = (long) width * height * channels;
    if (samples.length != needed) {
      throw new IllegalArgumentException(
          "%d x %d pixels of %d channels need %d bytes, not %d"
              .formatted(width, height, channels, needed, samples.length));
    }
    return new Image(Pixels.of(width, height, channels, samples), Orientation.UPRIGHT);
  }

  /** Returns the width in pixels. */
  public int width() {
    return stored().width();
  }

  /** Returns the height in pixels. */
  public int height() {
    return stored().height();
  }

  /** Returns a view of the rectangle whose top left pixel is (x, y). It must lie in the image. */
  public Image crop(int x, int y, int width, int height) {
    if (x < 0 || y < 0 || width < 1 || height < 1 || width > width() - x || height > height() - y) {
      throw new IllegalArgumentException(
          "a box of %d x %d at (%d, %d) does not lie in an image of %d x %d"
              .formatted(width, height, x, y, width(), height()));
    }
    return new Image(stored().crop(x, y, width, height));
  }

  /**
   * Returns a view for display, in which samples of more than 8 bits are spread over the values
   * that this image uses. Otherwise they span their type's whole range, and floats span 0 to 1. A
   * model needs neither: it reads every image over the range that it learned.
   */
  public Image overOwnRange() {
    return new Image(stored().overOwnRange());
  }

  /**
   * Resamples to {@code [height, width, channels]}, in [0, 1].
   *
   * <p>Resampling is bicubic, antialiased when shrinking, and exact when the size is unchanged.
   * Gray is 0.299 R + 0.587 G + 0.114 B. Gray and RGB copies of a picture give the same bits.
   *
   * @param channels 1 for gray or 3 for RGB
   */
  public Array pixels(int height, int width, int channels) {
    checkSize(height, width, channels);
    return stored().resample(height, width, channels);
  }

  /**
   * Resamples as {@link #pixels} does, keeping the aspect ratio. The shorter side is rounded half
   * up, to at least 1.
   */
  public Array fit(int longerSide, int channels) {
    checkSize(longerSide, longerSide, channels);
    return stored().fit(longerSide, channels);
  }

  @Override
  public String toString() {
    return "Image[" + width() + " x " + height() + "]";
  }

  boolean hasWideSamples() {
    return stored().isWide();
  }

  private StoredImage stored() {
    return StoredImage.behind(this);
  }

  private static int channels(Shape shape) {
    if (shape.rank() != 2 && shape.rank() != 3) {
      throw new IllegalArgumentException(
          "shape %s is not an image; give [height, width, channels]".formatted(shape));
    }
    return shape.rank() == 2 ? 1 : shape.extent(2);
  }

  private static void checkSize(int height, int width, int channels) {
    if (height < 1 || width < 1 || (channels != 1 && channels != 3)) {
      throw new IllegalArgumentException(
          "%d x %d pixels of %d channels is not an image; give positive sides and 1 or 3 channels"
              .formatted(width, height, channels));
    }
  }
}
