package dev.ventral.internal.cpu.core;

import static dev.ventral.internal.cpu.core.Simd.PANEL;
import static dev.ventral.internal.cpu.core.VectorTile.ROWS;
import static dev.ventral.internal.cpu.core.VectorTile.STEPS;
import static dev.ventral.internal.cpu.core.VectorTile.ZEROS;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * Moves a long job's products to the unrolled tile. Until C2 has compiled that tile it would stall
 * every worker, for up to half a second, so it first runs on zeros in the background.
 */
final class TileChoice {
  /** About half a second's multiply-adds. A shorter job would not repay the compilation. */
  static final long LONG_JOB = 1L << 34;

  // C2 starts after about a third of the rounds, and finishes during the rest.
  private static final int ROUNDS = 30;
  private static final int CALLS_A_ROUND = 100;
  private static final int REHEARSED_DEPTH = 24 * STEPS;
  private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  private final VectorTile rolled = VectorTile.rolled();
  private final AtomicLong workUntilLong = new AtomicLong(LONG_JOB);
  private volatile VectorTile forWholeTurns = rolled;

  /** Returns the tile for a product of this size, which it counts as done. */
  VectorTile take(int rows, int depth) {
    if (depth % STEPS != 0) {
      return rolled;
    }
    if (workUntilLong.get() > 0) {
      long work = (long) rows * depth * PANEL;
      long before = workUntilLong.getAndAdd(-work);
      if (before > 0 && before <= work) {
        Thread rehearsal = new Thread(this::rehearse, "ventral-tile-warm-up");
        rehearsal.setDaemon(true);
        rehearsal.start();
      }
    }
    return forWholeTurns;
  }

  private void rehearse() {
    VectorTile unrolled = VectorTile.unrolled();
    float[] a = new float[ROWS * VectorTile.STRIDE];
    float[] b = new float[REHEARSED_DEPTH * PANEL];
    float[] c = new float[ROWS * PANEL];
    for (int round = 0; round < ROUNDS; round++) {
      for (int call = 0; call < CALLS_A_ROUND; call++) {
        unrolled.multiply(a, 0, REHEARSED_DEPTH, b, 0, c, 0, PANEL, 0, ZEROS, 0);
      }
      LockSupport.parkNanos(PAUSE_NANOS);
    }
    forWholeTurns = unrolled;
  }
}
