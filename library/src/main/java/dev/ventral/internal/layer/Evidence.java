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
}
