package dev.ventral.internal.jmh.timing;

import dev.ventral.internal.jmh.work.Size;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;

/** Repeats work until Java has compiled it, which takes from one second to ten. */
final class WarmUp {
  private static final long ROUND_NANOS = 1_000_000_000;
  private static final int MOST_ROUNDS = 12;

  /** The compiler is idle once it takes less than this share of a round. */
  private static final double IDLE = 0.1;

  private WarmUp() {}

  static void untilCompiled(Size size, Runnable work) {
    CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
    for (int round = 0; round < MOST_ROUNDS && size != Size.SMOKE; round++) {
      long compiledMillis = compiler.getTotalCompilationTime();
      long start = System.nanoTime();
      do {
        work.run();
      } while (System.nanoTime() - start < ROUND_NANOS);
      double busyNanos = 1e6 * (compiler.getTotalCompilationTime() - compiledMillis);
      if (busyNanos < IDLE * (System.nanoTime() - start)) {
        return;
      }
    }
  }
}
