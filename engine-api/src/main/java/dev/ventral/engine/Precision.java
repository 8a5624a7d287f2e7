package dev.ventral.engine;

/** How much accuracy an engine may trade for speed. */
public enum Precision {
  /** Float32 throughout. */
  EXACT,
  /**
   * Matrix products may use tensor cores, unless their operation asks to be exact. Engines without
   * them compute exactly.
   */
  FAST
}
