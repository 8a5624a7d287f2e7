package dev.ventral.internal.run;

import dev.ventral.engine.Array;
import dev.ventral.image.ImageSource;
import dev.ventral.internal.graph.Graph;
import dev.ventral.internal.graph.Node;
import dev.ventral.internal.io.Digest;
import dev.ventral.job.Job;
import dev.ventral.job.Skipped;
import dev.ventral.layer.Parts;
import dev.ventral.layer.Training;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Stream;

/** Streams images through a network: decoding, caching and computing overlap, and order is kept. */
public final class Runner implements AutoCloseable {
  /** Feature vectors are cheap one by one, and a classifier reads its weights once a batch. */
  private static final int VECTORS_PER_BATCH = 32;

  private final Job job;
  private final Optional<DiskCache> store;
  private final Network network;
  private final Devices devices;
  private final Workers workers;

  /** Neighbouring examples, the first of which has the given place in its feed. */
  private record Batch(long number, long first, List<FeedItem> examples) {}

  /** A batch's results in order, and its images that could not be read. */
  private record Outcome<T>(List<Result<T>> results, List<Skipped> skipped) {}

  /** Opens the job's engines. */
  public Runner(Graph graph, Map<String, Map<String, Array>> learned, Job job) {
    this.job = job;
    this.store = job.cache().map(DiskCache::new);
    this.network = new Network(graph, learned, job.openEngines());
    this.devices = new Devices(network, job.threads());
    this.workers = new Workers(devices.workers(), job);
  }

  /** Returns the network that this runs. */
  public Network network() {
    return network;
  }

  /** Returns the job. */
  public Job job() {
    return job;
  }

  public Optional<DiskCache> store() {
    return store;
  }

  /** Computes the targets of each readable image as the stream is consumed, reporting progress. */
  public Stream<Result<LayerOutputs>> compute(String stage, Feed feed, List<String> targets) {
    List<Node> sources = sources(feed, targets);
    job.report(stage, 0, feed.total);
    AtomicLong done = new AtomicLong();
    Stream<Outcome<LayerOutputs>> outcomes =
        inBatches(feed, sources, batch -> computeBatch(batch, sources, targets));
    return outcomes.flatMap(
        outcome -> {
          outcome.skipped().forEach(job::skip);
          job.report(
              stage,
              done.addAndGet(outcome.results().size() + outcome.skipped().size()),
              feed.total);
          return outcome.results().stream();
        });
  }

  /** Computes one image's targets on the calling thread. */
  public Result<LayerOutputs> computeOne(ImageSource image, List<String> targets)
      throws IOException {
    workers.checkOpen();
    List<Node> sources = sources(Feed.of(network.graph(), Stream.of(image)), targets);
    Outcome<LayerOutputs> outcome =
        computeBatch(
            new Batch(Thread.currentThread().getId(), 0, List.of(FeedItem.of(image))),
            sources,
            targets);
    if (outcome.results().isEmpty()) {
      throw new IOException(
          "cannot read %s: %s".formatted(image.name(), outcome.skipped().get(0).reason()));
    }
    return outcome.results().get(0);
  }

  /** Lets a function see one image's targets on the device, on the calling thread. */
  public <T> T visitOne(ImageSource image, List<String> targets, Function<List<Parts>, T> function)
      throws IOException {
    workers.checkOpen();
    LayerOutputs pixels =
        FeedItem.of(image).load(sources(Feed.of(network.graph(), Stream.of(image)), targets));
    List<Result<LayerOutputs>> batch = List.of(new Result<>(0, image.name(), "", pixels));
    return devices
        .<T>run(0, batch, targets, (scope, outputs, first) -> List.of(function.apply(outputs)))
        .get(0);
  }

  /** Lets a visitor see the targets on the device, for examples that are known to be readable. */
  public <T> Stream<T> visit(Feed feed, List<String> targets, Training.Visitor<T> visitor) {
    List<Node> sources = sources(feed, targets);
    Stream<List<T>> batches =
        inBatches(
            feed,
            sources,
            batch -> {
              List<Result<LayerOutputs>> loaded = new ArrayList<>();
              for (FeedItem example : batch.examples()) {
                loaded.add(
                    new Result<>(
                        batch.first() + loaded.size(), example.name(), "", example.load(sources)));
              }
              return devices.run(batch.number(), loaded, targets, visitor);
            });
    return batches.flatMap(List::stream);
  }

  @Override
  public void close() {
    try (network) {
      workers.close();
    }
  }

  /**
   * Returns the layers of a feed that the targets need, having checked that they can be computed.
   */
  private List<Node> sources(Feed feed, List<String> targets) {
    for (Node node : network.unlearned(targets)) {
      throw new IllegalArgumentException(
          node.isClassifier()
              ? "the model has features but no classifier; train one on labelled images first"
              : "layer %s has not been learned; learn or train a model first"
                  .formatted(node.name()));
    }
    return network.graph().ancestry(targets, feed.supplied).stream()
        .filter(node -> feed.supplied.contains(node.name()))
        .toList();
  }

  private <T> Stream<T> inBatches(Feed feed, List<Node> sources, BatchWork<T> work) {
    int size = areImages(sources) ? devices.preferredBatch() : VECTORS_PER_BATCH;
    return workers.inOrder(
        new Iterator<Callable<T>>() {
          private long number;

          @Override
          public boolean hasNext() {
            return feed.examples.hasNext();
          }

          @Override
          public Callable<T> next() {
            List<FeedItem> examples = new ArrayList<>();
            while (examples.size() < size && feed.examples.hasNext()) {
              examples.add(feed.examples.next());
            }
            Batch batch = new Batch(number, number * size, examples);
            number++;
            return () -> work.run(batch);
          }
        });
  }

  private Outcome<LayerOutputs> computeBatch(
      Batch batch, List<Node> sources, List<String> targets) {
    boolean supplied = sources.stream().map(Node::name).toList().containsAll(targets);
    Optional<DiskCache> cache = store.filter(any -> !supplied && areImages(sources));
    List<Result<LayerOutputs>> results = new ArrayList<>();
    List<Skipped> skipped = new ArrayList<>();
    List<Result<LayerOutputs>> inputs = new ArrayList<>();
    List<LayerOutputs> unfinished = new ArrayList<>();
    long index = batch.first();
    for (FeedItem example : batch.examples()) {
      try {
        String digest = store.isPresent() ? example.digest() : "";
        LayerOutputs known = supplied ? example.load(sources) : cached(cache, digest, targets);
        if (!known.byLayer().keySet().containsAll(targets)) {
          inputs.add(new Result<>(index, example.name(), digest, example.load(sources)));
          unfinished.add(known);
        }
        results.add(new Result<>(index, example.name(), digest, known));
      } catch (IOException e) {
        skipped.add(new Skipped(example.name(), String.valueOf(e.getMessage())));
      }
      index++;
    }
    if (!inputs.isEmpty()) {
      finish(batch.number(), inputs, unfinished, targets, cache);
    }
    return new Outcome<>(results, skipped);
  }

  /** Computes the targets that the cache lacked, and adds them to it and to each image's values. */
  private void finish(
      long turn,
      List<Result<LayerOutputs>> inputs,
      List<LayerOutputs> unfinished,
      List<String> targets,
      Optional<DiskCache> cache) {
    List<String> missing =
        targets.stream()
            .filter(
                target ->
                    unfinished.stream().anyMatch(values -> !values.byLayer().containsKey(target)))
            .toList();
    List<LayerOutputs> computed =
        devices.run(
            turn, inputs, missing, (scope, outputs, first) -> LayerOutputs.read(missing, outputs));
    for (int image = 0; image < inputs.size(); image++) {
      for (String target : missing) {
        Map<String, Array> parts = computed.get(image).parts(target);
        if (unfinished.get(image).byLayer().putIfAbsent(target, parts) == null
            && cache.isPresent()) {
          cache.get().put(key(target, inputs.get(image).digest()), parts);
        }
      }
    }
  }

  private LayerOutputs cached(Optional<DiskCache> cache, String digest, List<String> targets) {
    Map<String, Map<String, Array>> found = new HashMap<>();
    for (String target : targets) {
      cache
          .flatMap(open -> open.get(key(target, digest)))
          .ifPresent(parts -> found.put(target, parts));
    }
    return new LayerOutputs(found);
  }

  private String key(String layer, String imageDigest) {
    return Digest.of("output", network.outputKey(layer), imageDigest);
  }

  private static boolean areImages(List<Node> sources) {
    return sources.stream().anyMatch(Node::isInput);
  }

  private interface BatchWork<T> {
    T run(Batch batch) throws IOException;
  }
}
