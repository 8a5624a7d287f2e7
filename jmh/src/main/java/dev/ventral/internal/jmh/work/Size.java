package dev.ventral.internal.jmh.work;

/** How much work one timed call does. */
public enum Size {
  /** Tiny shapes, which show only that everything runs. */
  SMOKE,
  /** The stated shapes, in batches that suit a processor. */
  CPU,
  /** The stated shapes, in batches that fill a card. */
  GPU;

  /** Returns the number that belongs to this size. */
  public int pick(int smoke, int cpu, int gpu) {
    return switch (this) {
      case SMOKE -> smoke;
      case CPU -> cpu;
      case GPU -> gpu;
    };
  }

  /** Returns an extent, cut down for a smoke test. */
  public int extent(int stated) {
    return this == SMOKE ? Math.min(stated, 24) : stated;
  }
}
