package dev.ventral.internal.cpu.hmax;

import dev.ventral.engine.Shape;
import dev.ventral.engine.op.Nearest;
import dev.ventral.engine.op.Window;
import dev.ventral.internal.cpu.core.Sizes;
import java.util.ArrayList;
import java.util.List;

/**
 * Neighbouring columns of windows whose rows one transform of {@link #PERIOD} positions covers.
 *
 * @param left the map's column at which the first window starts; negative in the padding
 * @param count the columns of windows
 */
record RowTile(int left, int count) {
  static final int PERIOD = 32;

  /** The frequencies of a real row: k + ½ cycles a period, so that none is purely real. */
  static final int FREQUENCIES = PERIOD / 2;

  /** Prototypes within these sizes keep every spectrum short enough for masked indices. */
  private static final int MOST_VALUES = 1 << 26;

  private static final int MOST_LENGTH = 1 << 19;

  /** Returns whether transforming rows saves work. */
  static boolean suits(Nearest op) {
    int side = op.window().side();
    Shape prototypes = op.prototypes().shape();
    return op.window().stride() == 1
        && prototypes.size() > 0
        && prototypes.size() <= MOST_VALUES
        && prototypes.columns() <= MOST_LENGTH
        && side >= 4
        && side <= PERIOD / 2
        && prototypes.columns() % (side * side) == 0;
  }

  /** Returns the phase of a frequency at a position. */
  static double angle(int frequency, double position) {
    return 2 * Math.PI * (frequency + 0.5) * position / PERIOD;
  }

  /** Covers the windows of a map of this width with as few tiles as possible. */
  static List<RowTile> covering(Window window, int width) {
    List<RowTile> tiles = new ArrayList<>();
    int end = window.count(width) - window.padBefore();
    int left = -window.padBefore();
    while (left < end) {
      int count = Math.min(end - left, PERIOD);
      while (new RowTile(left, count).wraps(window.side(), width)) {
        count--;
      }
      tiles.add(new RowTile(left, count));
      left += count;
    }
    return tiles;
  }

  /** Returns the first column of the map that the windows touch. */
  int from() {
    return Math.max(left, 0);
  }

  /** Returns the column after the last that the windows touch. */
  int to(int side, int width) {
    return Math.min(left + count + side - 1, width);
  }

  /** Returns the pairs of windows that lie either side of the tile's middle. */
  int pairs() {
    return Sizes.pieces(count, 2);
  }

  /** A window may wrap round the period as long as it meets only padding there. */
  private boolean wraps(int side, int width) {
    return to(side, width) - left > PERIOD || left + count + side - 1 - from() > PERIOD;
  }
}
