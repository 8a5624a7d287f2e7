package dev.ventral.internal.image;

import dev.ventral.image.Image;
import java.io.IOException;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What lies behind an {@link Image}: a box of a file's planes, and which way up it is. */
public final class StoredImage {
  private static volatile @Nullable Function<Image, StoredImage> unwrap;
  private static volatile @Nullable Function<StoredImage, Image> wrap;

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

  public static StoredImage behind(Image image) {
    return Objects.requireNonNull(unwrap).apply(image);
  }

  /** Lets this package see into {@link Image}, whose public methods cannot name internal types. */
  public static void connect(Function<Image, StoredImage> from, Function<StoredImage, Image> to) {
    unwrap = from;
    wrap = to;
  }

  public Image toImage() {
    return Objects.requireNonNull(wrap).apply(this);
  }

  public Orientation orientation() {
    return orientation;
  }

  public SampleType type() {
    return planes.type();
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
  public Pixels pixels() {
    return planes.pixels().crop(box);
  }

  /** Returns a view of a rectangle of the upright picture. */
  public StoredImage crop(int x, int y, int width, int height) {
    return new StoredImage(planes, orientation, orientation.crop(box, x, y, width, height));
  }

  /** Returns the gray or RGB of the file's first page, over the nominal range of its type. */
  public StoredImage firstPage() throws IOException {
    return of(planes.firstPage().crop(box), orientation);
  }

  /** Returns the chosen plane and channels over the rule's range, or throws why there are none. */
  public StoredImage view(PlaneChoice choice, RangeRule rule) throws IOException {
    if (!type().isWide() && choice.isEvident(planes)) {
      return this;
    }
    Bands bands = choice.from(planes).crop(box);
    return of(bands.pixels(type().isWide() ? rule.rangeFor(bands) : type().nominal()), orientation);
  }

  /** Measures the chosen plane and channels. */
  public RangeSurvey survey(PlaneChoice choice) throws IOException {
    if (!type().isWide()) {
      return RangeSurvey.EMPTY;
    }
    return new Levels(choice.from(planes).crop(box))
        .extent()
        .map(extent -> RangeSurvey.of(type(), extent))
        .orElse(RangeSurvey.EMPTY);
  }
}
