package dev.ventral.internal.run;

import dev.ventral.image.ImageSource;
import dev.ventral.internal.graph.Graph;
import dev.ventral.internal.graph.Node;
import java.util.Collection;
import java.util.Iterator;
import java.util.Set;
import java.util.stream.Stream;

/** Examples in order, and the layers whose outputs they supply. Good for one pass. */
public final class Feed {
  final Iterator<FeedItem> examples;
  final Set<String> supplied;
  final long total;

  Feed(Stream<FeedItem> examples, Collection<String> supplied) {
    java.util.Spliterator<FeedItem> source = examples.spliterator();
    this.total = source.getExactSizeIfKnown();
    this.examples = java.util.Spliterators.iterator(source);
    this.supplied = Set.copyOf(supplied);
  }

  /** Feeds images to the input layers of a graph. */
  public static Feed of(Graph graph, Stream<? extends ImageSource> images) {
    return new Feed(
        images.sequential().map(FeedItem::of),
        graph.nodes().stream().filter(Node::isInput).map(Node::name).toList());
  }
}
