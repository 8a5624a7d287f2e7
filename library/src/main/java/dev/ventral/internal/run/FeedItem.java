package dev.ventral.internal.run;

import dev.ventral.engine.Array;
import dev.ventral.image.ImageSource;
import dev.ventral.internal.graph.InputType;
import dev.ventral.internal.graph.Node;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One image on its way into a graph: still encoded, or as outputs that were spilled to disk. */
interface FeedItem {
  String name();

  /** Returns a hash of the image's bytes. */
  String digest() throws IOException;

  /** Returns the outputs of some of the layers that this item's feed supplies. */
  LayerOutputs load(List<Node> layers, Network network) throws IOException;

  /** An image that has yet to be decoded. */
  record Encoded(ImageSource source) implements FeedItem {
    @Override
    public String name() {
      return source.name();
    }

    @Override
    public String digest() throws IOException {
      return source.digest();
    }

    @Override
    public LayerOutputs load(List<Node> layers, Network network) throws IOException {
      return InputType.read(
          source,
          image -> {
            Map<String, Map<String, Array>> byLayer = new HashMap<>();
            for (Node node : layers) {
              Array pixels = InputType.pixels(node.settings(), network.learned(node.name()), image);
              byLayer.put(node.name(), Map.of("values", pixels));
            }
            return new LayerOutputs(byLayer);
          });
    }
  }
}
