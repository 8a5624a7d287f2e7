package dev.ventral.internal.layer;

/** A layer beside whose learned arrays a model may keep pictures that change no output. */
public interface Illustrated {
  /** The name of the pictures' array. */
  String EXAMPLES = "patches";
}
