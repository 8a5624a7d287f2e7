package dev.ventral.internal.image;

/** How stored pixels lie relative to the upright picture, in the order of EXIF's values 1 to 8. */
public enum Orientation {
  UPRIGHT(false, false, false),
  MIRRORED(false, true, false),
  HALF_TURN(false, true, true),
  FLIPPED(false, false, true),
  TRANSPOSED(true, false, false),
  NEEDS_RIGHT_TURN(true, false, true),
  TRANSVERSE(true, true, true),
  NEEDS_LEFT_TURN(true, true, false);

  private final boolean swapsAxes;
  private final boolean reversesColumns;
  private final boolean reversesRows;

  Orientation(boolean swapsAxes, boolean reversesColumns, boolean reversesRows) {
    this.swapsAxes = swapsAxes;
    this.reversesColumns = reversesColumns;
    this.reversesRows = reversesRows;
  }

  /** Cameras write 0 or other invalid values for "unknown", which viewers show as stored. */
  static Orientation ofExif(int value) {
    return value >= 1 && value <= 8 ? values()[value - 1] : UPRIGHT;
  }

  /** Returns the upright width. */
  int width(Box stored) {
    return swapsAxes ? stored.height() : stored.width();
  }

  /** Returns the upright height. */
  int height(Box stored) {
    return swapsAxes ? stored.width() : stored.height();
  }

  /** Returns the stored pixels under a rectangle of the upright picture. */
  Box crop(Box stored, int x, int y, int width, int height) {
    int left = swapsAxes ? y : x;
    int top = swapsAxes ? x : y;
    int columns = swapsAxes ? height : width;
    int rows = swapsAxes ? width : height;
    return new Box(
        stored.left() + (reversesColumns ? stored.width() - left - columns : left),
        stored.top() + (reversesRows ? stored.height() - top - rows : top),
        columns,
        rows);
  }

  /** Resamples to an upright size. Turning comes last, when the picture is small. */
  public float[] resample(Pixels stored, int height, int width, int channels) {
    int rows = swapsAxes ? width : height;
    int columns = swapsAxes ? height : width;
    float[] values = Resampler.resample(stored, rows, columns, channels);
    if (this == UPRIGHT) {
      return values;
    }
    float[] upright = new float[values.length];
    for (int row = 0; row < rows; row++) {
      int down = reversesRows ? rows - 1 - row : row;
      for (int column = 0; column < columns; column++) {
        int across = reversesColumns ? columns - 1 - column : column;
        int to = swapsAxes ? across * width + down : down * width + across;
        for (int c = 0; c < channels; c++) {
          upright[to * channels + c] = values[(row * columns + column) * channels + c];
        }
      }
    }
    return upright;
  }
}
