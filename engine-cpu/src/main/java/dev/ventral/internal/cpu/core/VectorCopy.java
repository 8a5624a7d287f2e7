package dev.ventral.internal.cpu.core;

import static dev.ventral.internal.cpu.core.Arithmetic.COPIED_ROWS;
import static dev.ventral.internal.cpu.core.Simd.EXACT;
import static dev.ventral.internal.cpu.core.Simd.FLOATS;
import static dev.ventral.internal.cpu.core.Simd.LANES;
import static jdk.incubator.vector.FloatVector.fromArray;

/**
 * Copies three distant rows at once, for which a processor fetches more lines ahead than for one.
 */
final class VectorCopy {
  /** Shorter rows gain nothing. */
  private static final int LEAST_COLUMNS = 8 * LANES;

  private VectorCopy() {}

  static void block(Rows source, Rows target, int rows, int columns) {
    int apart = columns < LEAST_COLUMNS ? 0 : rows / COPIED_ROWS;
    for (int row = 0; row < apart; row++) {
      threeRows(source.from(row, 0).every(apart), target.from(row, 0).every(apart), columns);
    }
    int done = COPIED_ROWS * apart;
    source.from(done, 0).copyTo(target.from(done, 0), rows - done, columns);
  }

  /** The first and last vectors overlap the rest, which can then be stored within cache lines. */
  private static void threeRows(Rows source, Rows target, int columns) {
    int last = columns - LANES;
    vectors(source, target, 0, 1);
    vectors(source, target, Math.floorMod(Rows.ALIGNED - target.at(), LANES), last);
    vectors(source, target, last, last + 1);
  }

  private static void vectors(Rows source, Rows target, int from, int to) {
    float[] x = source.data();
    float[] y = target.data();
    int x0 = source.start(0), x1 = source.start(1), x2 = source.start(2);
    int y0 = target.start(0), y1 = target.start(1), y2 = target.start(2);
    for (int i = from; i < to; i += LANES) {
      EXACT.cast(fromArray(FLOATS, x, x0 + i)).intoArray(y, y0 + i);
      EXACT.cast(fromArray(FLOATS, x, x1 + i)).intoArray(y, y1 + i);
      EXACT.cast(fromArray(FLOATS, x, x2 + i)).intoArray(y, y2 + i);
    }
  }
}
