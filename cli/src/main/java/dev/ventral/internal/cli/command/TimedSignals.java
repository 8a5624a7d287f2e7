package dev.ventral.internal.cli.command;

import dev.ventral.engine.Array;
import dev.ventral.sparse.Signals;

/** Signals that are loaded during the work, and know how much of its time that took. */
final class TimedSignals implements Signals {
  private final Signals signals;
  private final Thread worker = Thread.currentThread();
  private long nanosLoading;

  TimedSignals(Signals signals) {
    this.signals = signals;
  }

  @Override
  public long count() {
    return signals.count();
  }

  @Override
  public int length() {
    return signals.length();
  }

  @Override
  public boolean isThreadSafe() {
    return signals.isThreadSafe();
  }

  @Override
  public Array read(long from, long to) {
    long start = System.nanoTime();
    Array rows = signals.read(from, to);
    // A read on another thread overlaps the work, and so costs it nothing.
    if (Thread.currentThread().equals(worker)) {
      nanosLoading += System.nanoTime() - start;
    }
    return rows;
  }

  double secondsLoading() {
    return nanosLoading / 1e9;
  }
}
