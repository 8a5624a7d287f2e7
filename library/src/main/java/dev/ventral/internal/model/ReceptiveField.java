package dev.ventral.internal.model;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.engine.op.Window;
import dev.ventral.internal.graph.Graph;
import dev.ventral.internal.graph.Node;
import dev.ventral.internal.hmp.GrayType;
import dev.ventral.layer.Local;
import java.util.Optional;

/**
 * The pixels behind each position of an HMP layer: position (y, x) sees the square whose top left
 * pixel is (y × step, x × step).
 *
 * @param picture the layer that holds those pixels
 */
record ReceptiveField(String picture, int side, int step) {
  /** Returns a layer's field, if only HMP layers lie between it and the image. */
  static Optional<ReceptiveField> of(Graph graph, String layer) {
    Node node = graph.node(layer);
    if (node.isInput()
        || (node.type() instanceof GrayType && graph.node(node.inputs().get(0)).isInput())) {
      return Optional.of(new ReceptiveField(layer, 1, 1));
    }
    if (!(node.layer() instanceof Local local)) {
      return Optional.empty();
    }
    Window window = local.window(0);
    return of(graph, node.inputs().get(0))
        .map(
            below ->
                new ReceptiveField(
                    below.picture,
                    below.side + (window.side() - 1) * below.step,
                    below.step * window.stride()));
  }

  /** Copies out the pixels that one position sees. */
  Array patch(Array pixels, int y, int x) {
    int channels = pixels.shape().columns();
    Array patch = Array.zeros(Shape.of(side, side, channels));
    for (int row = 0; row < side; row++) {
      int from = (y * step + row) * pixels.shape().extent(1) + x * step;
      System.arraycopy(
          pixels.data(), from * channels, patch.data(), row * side * channels, side * channels);
    }
    return patch;
  }
}
