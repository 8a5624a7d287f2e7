package dev.ventral.model;

/**
 * How to split labelled images at random for an evaluation.
 *
 * <p>With several trials, features are learned once, from min(5, ⌈train / 3⌉) images of each class.
 * Those train in every trial, and the rest of one pool is shuffled again.
 *
 * @param train the training images of each class
 * @param test the most test images of each class
 * @param trials the number of splits
 */
public record Protocol(int train, int test, int trials) {
  /** Checks that each is at least 1. */
  public Protocol {
    if (train < 1 || test < 1 || trials < 1 || trials > 10_000) {
      throw new IllegalArgumentException(
          "an evaluation needs at least 1 training and 1 test image a class, and 1 to 10000 trials, not %d, %d and %d"
              .formatted(train, test, trials));
    }
  }
}
