package dev.ventral.internal.image;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.internal.io.HeapBudget;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

/** What lies behind a public image: a box of a file's planes, and which way up it is. */
public final class StoredImage {
  private final Planes planes;
  private final Orientation orientation;
  private final Box box;

  private StoredImage(Planes planes, Orientation orientation, Box box) {
    this.planes = planes;
    this.orientation = orientation;
    this.box = box;
  }

  static StoredImage of(Planes planes, Orientation orientation) {
    Pixels pixels = planes.pixels();
    return new StoredImage(planes, orientation, new Box(0, 0, pixels.width(), pixels.height()));
  }

  /** Takes values that are already scaled. */
  public static StoredImage of(Pixels pixels, Orientation orientation) {
    return of(Planes.of(pixels), orientation);
  }

  public static StoredImage behind(ImageHandle image) {
    return image.stored;
  }

  public boolean isWide() {
    return planes.isWide();
  }

  public boolean isArray() {
    return planes.isArray();
  }

  /** Returns the upright width. */
  public int width() {
    return orientation.width(box);
  }

  /** Returns the upright height. */
  public int height() {
    return orientation.height(box);
  }

  /** Returns the first plane's first three channels, over the nominal range of their type. */
  private Pixels pixels() {
    return planes.pixels().crop(box);
  }

  /** Resamples {@link #pixels} to an upright {@code [height, width, channels]}. */
  public Array resample(int height, int width, int channels) {
    if ((long) height * width > (Integer.MAX_VALUE - 8) / channels) {
      throw new IllegalArgumentException(
          "%d x %d pixels are more than one array holds; choose a smaller size"
              .formatted(width, height));
    }
    Shape shape = Shape.of(height, width, channels);
    HeapBudget.require(
        shape.size() * Float.BYTES * (orientation == Orientation.UPRIGHT ? 1 : 2),
        "an image resized to " + width + " x " + height);
    return Array.of(shape, orientation.resample(pixels(), height, width, channels));
  }

  /** Resamples, keeping the aspect ratio. */
  public Array fit(int longerSide, int channels) {
    return resample(scaled(height(), longerSide), scaled(width(), longerSide), channels);
  }

  /** Returns a view of a rectangle of the upright picture. */
  public StoredImage crop(int x, int y, int width, int height) {
    return new StoredImage(planes, orientation, orientation.crop(box, x, y, width, height));
  }

  /** Returns the gray or RGB of the file's first page, over the nominal range of its type. */
  public StoredImage firstPage() throws IOException {
    Pixels page = planes.firstPage();
    return of(page.crop(boxIn(page.width(), page.height())), orientation);
  }

  /** Returns the chosen plane and channels over the rule's range, or throws why there are none. */
  public StoredImage view(PlaneChoice choice, RangeRule rule) throws IOException {
    if (!isWide() && choice.isEvident(planes)) {
      return this;
    }
    Bands bands = boxed(choice.from(planes));
    ValueRange range = bands.type().isWide() ? rule.rangeFor(bands) : bands.type().nominal();
    return of(bands.pixels(range), orientation);
  }

  /** Returns {@link #pixels} over the range that a survey of this image alone would give. */
  public StoredImage overOwnRange() {
    if (!isWide()) {
      return this;
    }
    Bands bands = planes.firstColours().crop(box);
    return new Levels(bands)
        .extent()
        .map(extent -> of(bands.pixels(RangeSurvey.scale(extent)), orientation))
        .orElse(this);
  }

  /** Measures the chosen plane and channels. */
  public RangeSurvey survey(PlaneChoice choice) throws IOException {
    Bands bands = boxed(choice.from(planes));
    if (!bands.type().isWide()) {
      return RangeSurvey.EMPTY;
    }
    return new Levels(bands)
        .extent()
        .map(extent -> RangeSurvey.of(bands.type(), extent))
        .orElse(RangeSurvey.EMPTY);
  }

  /** Throws, naming the setting, if the image has planes or channels to choose among. */
  public void requireNoChoice() throws IOException {
    PlaneChoice.NONE.from(planes);
  }

  /** Returns the SHA-256 of everything that a choice or a range could bring into view. */
  public String digest() throws IOException {
    PixelDigest digest = new PixelDigest(width(), height(), orientation);
    if (!isWide() && planes.count() == 1 && planes.channels(0) <= 3) {
      digest.add(pixels());
      return digest.hex();
    }
    for (int plane = 0; plane < planes.count(); plane++) {
      List<Integer> all = IntStream.range(0, planes.channels(plane)).boxed().toList();
      digest.add(boxed(planes.bands(plane, all)));
    }
    return digest.hex();
  }

  private int scaled(long side, int longerSide) {
    long longer = Math.max(width(), height());
    return (int) Math.max(1, (side * longerSide + longer / 2) / longer);
  }

  private Bands boxed(Bands plane) throws IOException {
    return plane.crop(boxIn(plane.width(), plane.height()));
  }

  /** The pages of a file may differ in size, and a box has a place only on the first plane's. */
  private Box boxIn(int width, int height) throws IOException {
    Pixels first = planes.pixels();
    if (width == first.width() && height == first.height()) {
      return box;
    }
    if (box.width() < first.width() || box.height() < first.height()) {
      throw new IOException("it is cropped, but its pages differ in size");
    }
    return new Box(0, 0, width, height);
  }
}
