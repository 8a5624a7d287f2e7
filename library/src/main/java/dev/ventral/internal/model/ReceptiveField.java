package dev.ventral.internal.model;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.engine.op.Window;
import dev.ventral.internal.graph.Graph;
import dev.ventral.internal.graph.Node;
import dev.ventral.internal.layer.Evidence;
import dev.ventral.layer.Figure;
import dev.ventral.layer.Local;
import java.util.Optional;

/**
 * The pixels behind each position of a layer: position (y, x) sees the square whose top left pixel
 * is (start + y × step, start + x × step). It may overhang the picture.
 *
 * @param picture the layer that holds those pixels
 */
record ReceptiveField(String picture, int side, int step, int start) {
  /** Returns the field of one part of a layer, if only {@link Local} layers lead up to it. */
  static Optional<ReceptiveField> of(Graph graph, String layer, int part) {
    Node node = graph.node(layer);
    if (node.isInput()) {
      return Optional.of(new ReceptiveField(layer, 1, 1, 0));
    }
    return node.as(Local.class)
        .flatMap(
            local ->
                of(graph, node.inputs().get(0), local.inputPart(part))
                    .map(below -> below.seenThrough(local.window(part), node)));
  }

  /** Copies out the pixels that one position sees, with black beyond the picture. */
  Array patch(Array pixels, int y, int x) {
    int channels = pixels.shape().columns();
    int width = pixels.shape().extent(1);
    int top = start + y * step;
    int left = start + x * step;
    int from = Math.max(left, 0);
    int length = Math.min(left + side, width) - from;
    Array patch = Array.zeros(Shape.of(side, side, channels));
    for (int row = Math.max(top, 0); row < Math.min(top + side, pixels.shape().extent(0)); row++) {
      System.arraycopy(
          pixels.data(),
          (row * width + from) * channels,
          patch.data(),
          ((row - top) * side + from - left) * channels,
          length * channels);
    }
    return patch;
  }

  /** Spreads each position's evidence evenly over the pixels {@code [h, w, 1]} that it sees. */
  void spread(Array evidence, Array pixels) {
    int across = evidence.shape().extent(1);
    int columns = evidence.shape().columns();
    for (int position = 0; position < evidence.shape().rows(); position++) {
      double share = 0;
      for (int column = 0; column < columns; column++) {
        share += evidence.data()[position * columns + column];
      }
      if (share != 0) {
        Evidence.spread(
            share,
            start + position / across * step,
            start + position % across * step,
            side,
            side,
            pixels);
      }
    }
  }

  private ReceptiveField seenThrough(Window window, Node node) {
    boolean stillPicture =
        side == 1 && window.equals(Window.POINT) && Figures.styleOf(node) == Figure.Style.PIXELS;
    return new ReceptiveField(
        stillPicture ? node.name() : picture,
        side + (window.side() - 1) * step,
        step * window.stride(),
        start - window.padBefore() * step);
  }
}
