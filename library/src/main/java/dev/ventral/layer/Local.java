package dev.ventral.layer;

import dev.ventral.engine.op.Window;

/**
 * A layer each position of whose output depends on one window of its first input.
 *
 * <p>A chain of such layers from the image has a receptive field. Evidence that reaches one of its
 * positions is spread over the pixels of that field, so the chain need not be {@link Explainable}.
 */
public interface Local {
  /** Returns the window behind each position of one part of the output. */
  Window window(int part);

  /** Returns the part of the first input over which that window slides. */
  default int inputPart(int part) {
    return 0;
  }
}
