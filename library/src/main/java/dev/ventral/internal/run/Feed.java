package dev.ventral.internal.run;

import dev.ventral.image.ImageSource;
import dev.ventral.internal.graph.Graph;
import dev.ventral.internal.graph.Node;
import java.util.Collection;
import java.util.Iterator;
import java.util.Set;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.stream.Stream;

/** Images in order, and the layers whose outputs they supply. Good for one pass. */
public final class Feed {
  final Iterator<FeedItem> items;
  final Set<String> supplied;
  final long total;
  final boolean identified;

  Feed(Stream<? extends FeedItem> items, Collection<String> supplied, boolean identified) {
    Spliterator<? extends FeedItem> source = items.spliterator();
    this.total = source.getExactSizeIfKnown();
    this.items = Spliterators.iterator(source);
    this.supplied = Set.copyOf(supplied);
    this.identified = identified;
  }

  /** Feeds images to the input layers of a graph. */
  public static Feed of(Graph graph, Stream<? extends ImageSource> images) {
    return of(graph, images, false);
  }

  /** Feeds images whose results are to carry their {@link ImageIdentity}. */
  public static Feed identified(Graph graph, Stream<? extends ImageSource> images) {
    return of(graph, images, true);
  }

  private static Feed of(Graph graph, Stream<? extends ImageSource> images, boolean identified) {
    return new Feed(
        images.sequential().map(FeedItem.Encoded::new),
        graph.nodes().stream().filter(Node::isInput).map(Node::name).toList(),
        identified);
  }
}
