package dev.ventral.layer;

import dev.ventral.engine.Array;
import java.util.Map;

/**
 * A layer that learns from all images, and treats those unlike new ones. A classifier that fitted
 * its confidence to their outputs as they are would doubt every new image.
 */
public interface Debiasing {
  /**
   * Estimates what the layer would give each image had it not learned from that image.
   *
   * @param outputs what it gives the images from which it learned these arrays
   */
  Rows asIfUnseen(Map<String, Array> learned, Rows outputs);
}
