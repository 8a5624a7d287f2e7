package dev.ventral.engine;

/** How much accuracy an engine may trade for speed. */
public enum Precision {
  /** Float32 throughout. */
  EXACT,
  /** Matrix products may use tensor cores. Engines without them compute exactly. */
  FAST
}
