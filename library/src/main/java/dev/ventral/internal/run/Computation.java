package dev.ventral.internal.run;

import dev.ventral.internal.graph.Graph;
import dev.ventral.internal.graph.Node;
import dev.ventral.internal.io.DiskCache;
import dev.ventral.job.Skipped;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/** Computes some layers for batch after batch of a feed, from the cache as far as it goes. */
final class Computation {
  private final Network network;
  private final Devices devices;
  private final List<Node> sources;
  private final List<String> targets;
  private final boolean identified;
  private final boolean digested;
  private final boolean supplied;
  private final OutputCache cache;

  /** The features from which the targets follow without the image; none if there are no such. */
  private final List<String> shortcut;

  /** A batch's results in order, and its images that could not be read. */
  record Outcome(List<Result<LayerOutputs>> results, List<Skipped> skipped) {}

  /** An image whose result still lacks some targets, and the layers to compute them from. */
  private record Unfinished(Result<LayerOutputs> result, LayerOutputs inputs) {}

  Computation(
      Network network, Devices devices, Optional<DiskCache> disk, Feed feed, List<String> targets) {
    this.network = network;
    this.devices = devices;
    this.sources = network.sources(feed, targets);
    this.targets = targets;
    this.identified = feed.identified;
    this.digested = identified || disk.isPresent();
    this.supplied = feed.supplied.containsAll(targets);
    this.cache = new OutputCache(disk.filter(any -> !supplied && readsImages()), network);
    this.shortcut = shortcut(network.graph(), targets);
  }

  boolean readsImages() {
    return sources.stream().anyMatch(Node::isInput);
  }

  Outcome run(Batch batch, LongConsumer meter) {
    List<Result<LayerOutputs>> results = new ArrayList<>();
    List<Skipped> skipped = new ArrayList<>();
    List<Unfinished> fromSources = new ArrayList<>();
    List<Unfinished> fromShortcut = new ArrayList<>();
    long index = batch.first();
    for (FeedItem item : batch.items()) {
      try {
        String digest = digested ? item.digest() : "";
        LayerOutputs loaded = supplied || identified ? item.load(sources, network) : null;
        Result<LayerOutputs> result =
            new Result<>(
                index,
                item.name(),
                digest,
                identified && loaded != null ? identity(digest, loaded) : ImageIdentity.UNKNOWN,
                supplied && loaded != null ? loaded : cache.get(digest, targets));
        if (!result.value().has(targets)) {
          LayerOutputs features = cache.get(digest, shortcut);
          if (!shortcut.isEmpty() && features.has(shortcut)) {
            fromShortcut.add(new Unfinished(result, features));
          } else {
            fromSources.add(
                new Unfinished(result, loaded != null ? loaded : item.load(sources, network)));
          }
        }
        results.add(result);
      } catch (IOException e) {
        skipped.add(new Skipped(item.name(), String.valueOf(e.getMessage())));
      }
      index++;
    }
    finish(batch.number(), fromSources);
    finish(batch.number(), fromShortcut);
    meter.accept(
        Stream.of(
                results.stream().map(Result::value),
                fromSources.stream().map(Unfinished::inputs),
                fromShortcut.stream().map(Unfinished::inputs))
            .flatMap(Function.identity())
            .mapToLong(LayerOutputs::bytes)
            .sum());
    return new Outcome(results, skipped);
  }

  private ImageIdentity identity(String digest, LayerOutputs pixels) {
    return new ImageIdentity(
        ImageIdentity.hash(digest),
        ImageIdentity.hash(
            sources.stream()
                .flatMap(node -> pixels.parts(node.name()).values().stream())
                .toList()));
  }

  /** Computes the targets that the cache lacked, and adds them to it and to each result. */
  private void finish(long turn, List<Unfinished> images) {
    List<String> missing =
        targets.stream()
            .filter(
                target ->
                    images.stream().anyMatch(image -> !image.result.value().has(List.of(target))))
            .toList();
    if (missing.isEmpty()) {
      return;
    }
    Iterator<Result<LayerOutputs>> computed =
        devices
            .run(
                turn,
                images.stream().map(image -> image.result.with(image.inputs)).toList(),
                pass -> pass.read(pass.outputs(missing), missing))
            .iterator();
    for (Unfinished image : images) {
      computed
          .next()
          .value()
          .byLayer()
          .forEach(
              (target, parts) -> {
                if (image.result.value().byLayer().putIfAbsent(target, parts) == null) {
                  cache.put(image.result.digest(), target, parts);
                }
              });
    }
  }

  private static List<String> shortcut(Graph graph, List<String> targets) {
    List<Node> needed = graph.ancestry(targets, Set.copyOf(graph.pathEnds()));
    return needed.stream().anyMatch(Node::isInput) || graph.pathEnds().containsAll(targets)
        ? List.of()
        : needed.stream().map(Node::name).filter(graph.pathEnds()::contains).toList();
  }
}
