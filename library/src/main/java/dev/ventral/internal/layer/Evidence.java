package dev.ventral.internal.layer;

import dev.ventral.engine.Array;

/** Spreads shares of a score over a map. */
public final class Evidence {
  private Evidence() {}

  /** Adds a share evenly to whatever of a rectangle lies inside a map {@code [h, w, 1]}. */
  public static void spread(double share, int top, int left, int height, int width, Array map) {
    int across = map.shape().extent(1);
    int fromRow = Math.max(top, 0);
    int toRow = Math.min(top + height, map.shape().extent(0));
    int fromColumn = Math.max(left, 0);
    int toColumn = Math.min(left + width, across);
    float each = (float) (share / ((toRow - fromRow) * (toColumn - fromColumn)));
    for (int row = fromRow; row < toRow; row++) {
      for (int column = fromColumn; column < toColumn; column++) {
        map.data()[row * across + column] += each;
      }
    }
  }

  /** Adds a map {@code [h, w, 1]} to one of the same picture at any size, keeping its sum. */
  public static void addResized(Array map, Array total) {
    int height = map.shape().extent(0);
    int width = map.shape().extent(1);
    long down = total.shape().extent(0);
    long across = total.shape().extent(1);
    for (int y = 0; y < height; y++) {
      int top = (int) (y * down / height);
      int bottom = (int) (((y + 1) * down + height - 1) / height);
      for (int x = 0; x < width; x++) {
        int left = (int) (x * across / width);
        int right = (int) (((x + 1) * across + width - 1) / width);
        spread(map.data()[y * width + x], top, left, bottom - top, right - left, total);
      }
    }
  }
}
