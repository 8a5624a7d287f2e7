package dev.ventral.layer;

/** What a layer learns from, which decides when it is learned. */
public enum Learning {
  /** Nothing: its settings say it all. */
  NOTHING,
  /** Files that its settings name. It is given no training images. */
  FILES,
  /**
   * A random sample of at most {@code input.sample} training images. An evaluation learns it once.
   */
  SAMPLE,
  /** Every training image, without labels. An evaluation learns it again in each trial. */
  ALL_IMAGES,
  /**
   * Every training image and its label. This makes it the classifier: the last layer, whose output
   * is one score for each class.
   */
  LABELS
}
