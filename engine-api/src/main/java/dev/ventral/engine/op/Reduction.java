package dev.ventral.engine.op;

/** How many values become one. A NaN among them gives NaN. */
public enum Reduction {
  /** Their sum; 0 for none. */
  SUM,
  /** The largest; −∞ for none. */
  MAX,
  /** The smallest; +∞ for none. */
  MIN
}
