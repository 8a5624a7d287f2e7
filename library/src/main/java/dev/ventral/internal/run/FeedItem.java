package dev.ventral.internal.run;

import dev.ventral.image.ImageSource;
import dev.ventral.internal.graph.InputType;
import dev.ventral.internal.graph.Node;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** One image on its way into a graph: still encoded, or as outputs that were set aside. */
interface FeedItem {
  String name();

  /** Returns a hash of the image's bytes. Asked for only when there is a cache. */
  String digest() throws IOException;

  /** Returns the outputs of some of the layers that this example's feed supplies. */
  LayerOutputs load(List<Node> layers) throws IOException;

  static FeedItem of(ImageSource source) {
    return new FeedItem() {
      @Override
      public String name() {
        return source.name();
      }

      @Override
      public String digest() throws IOException {
        return source.digest();
      }

      @Override
      public LayerOutputs load(List<Node> layers) throws IOException {
        return source.read(
            image ->
                new LayerOutputs(
                    layers.stream()
                        .collect(
                            Collectors.toMap(
                                Node::name,
                                node ->
                                    Map.of("values", InputType.pixels(node.settings(), image))))));
      }
    };
  }
}
