package dev.ventral.layer;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Something that a report shows about a layer. It holds values, which the report draws. */
public sealed interface Figure {
  /** How an array {@code [height, width, channels]} becomes a picture. */
  enum Style {
    /** One or three channels, from black at 0 to white at 1. */
    PIXELS,
    /** One or three channels, with zero as middle gray. */
    SIGNED,
    /** A channel for each of some evenly spaced angles, drawn as the strongest one's stroke. */
    ORIENTATIONS,
    /** Histograms of gradients, each of 4 × 4 cells of 8 directions, drawn as edges. */
    GRADIENTS,
    /** Any channels, laid out in reading order. */
    VALUES
  }

  /**
   * Many small signed pictures of one size, packed in a grid.
   *
   * @param tiles {@code [count, side, side, 1 or 3]}
   */
  record Sheet(String caption, Array tiles) implements Figure {}

  /** Groups of pictures under a caption. With no groups it is a remark. */
  record Gallery(String caption, Style style, List<Group> groups) implements Figure {}

  /** Pictures that share a label, which may be empty. */
  record Group(String label, List<Array> pictures) {
    /** Takes the pictures along the first axis of an array. */
    public static Group of(String label, Array stack) {
      int[] extents = stack.shape().extents();
      int[] picture = Arrays.copyOfRange(extents, 1, extents.length);
      Array rows = stack.reshape(extents[0], (int) Shape.of(picture).size());
      return new Group(
          label,
          IntStream.range(0, extents[0])
              .mapToObj(index -> rows.rows(index, index + 1).reshape(picture))
              .toList());
    }
  }

  /** A quantity after each iteration of learning. */
  record Curve(String title, String unit, List<Double> values) implements Figure {}
}
