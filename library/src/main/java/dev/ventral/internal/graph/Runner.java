package dev.ventral.internal.graph;

import dev.ventral.engine.Array;
import dev.ventral.image.ImageSource;
import dev.ventral.job.Job;
import dev.ventral.job.Skipped;
import dev.ventral.layer.Parts;
import dev.ventral.layer.Training;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Streams images through a network: decoding, caching and computing overlap, and order is kept. */
public final class Runner implements AutoCloseable {
  /** Feature vectors are cheap one by one, and a classifier reads its weights once a batch. */
  private static final int VECTORS_PER_BATCH = 32;

  private final Job job;
  private final Optional<Store> store;
  private final Network network;
  private final Devices devices;
  private final Workers workers;

  /** Neighbouring examples, the first of which has the given place in its feed. */
  private record Batch(long number, long first, List<Example> examples) {}

  /** A batch's results in order, and its images that could not be read. */
  private record Outcome<T>(List<Result<T>> results, List<Skipped> skipped) {}

  /** Opens the job's engines. */
  public Runner(Graph graph, Map<String, Map<String, Array>> learned, Job job) {
    this.job = job;
    this.store = job.cache().map(Store::new);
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

  Optional<Store> store() {
    return store;
  }

  /** Computes the targets of each readable image as the stream is consumed, reporting progress. */
  public Stream<Result<Values>> compute(String stage, Feed feed, List<String> targets) {
    List<Node> sources = sources(feed, targets);
    job.report(stage, 0, feed.total);
    AtomicLong done = new AtomicLong();
    Stream<Outcome<Values>> outcomes =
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
  public Result<Values> computeOne(ImageSource image, List<String> targets) throws IOException {
    workers.checkOpen();
    List<Node> sources = sources(Feed.of(network.graph(), Stream.of(image)), targets);
    Outcome<Values> outcome =
        computeBatch(
            new Batch(Thread.currentThread().getId(), 0, List.of(Example.of(image))),
            sources,
            targets);
    if (outcome.results().isEmpty()) {
      throw new IOException(
          "cannot read %s: %s".formatted(image.name(), outcome.skipped().get(0).reason()));
    }
    return outcome.results().get(0);
  }

  /** Lets a visitor see the targets on the device, for examples that are known to be readable. */
  <T> Stream<T> visit(Feed feed, List<String> targets, Training.Visitor<T> visitor) {
    List<Node> sources = sources(feed, targets);
    Stream<List<T>> batches =
        inBatches(
            feed,
            sources,
            batch -> {
              List<Result<Values>> loaded = new ArrayList<>();
              for (Example example : batch.examples()) {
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
            List<Example> examples = new ArrayList<>();
            while (examples.size() < size && feed.examples.hasNext()) {
              examples.add(feed.examples.next());
            }
            Batch batch = new Batch(number, number * size, examples);
            number++;
            return () -> work.run(batch);
          }
        });
  }

  private Outcome<Values> computeBatch(Batch batch, List<Node> sources, List<String> targets) {
    boolean supplied = sources.stream().map(Node::name).toList().containsAll(targets);
    Optional<Store> cache = store.filter(any -> !supplied && areImages(sources));
    List<Result<Values>> results = new ArrayList<>();
    List<Result<Values>> loaded = new ArrayList<>();
    List<Skipped> skipped = new ArrayList<>();
    long index = batch.first();
    for (Example example : batch.examples()) {
      try {
        String digest = store.isPresent() ? example.digest() : "";
        Optional<Values> cached = cache.flatMap(open -> cached(open, digest, targets));
        Values values = cached.isPresent() ? cached.get() : example.load(sources);
        (supplied || cached.isPresent() ? results : loaded)
            .add(new Result<>(index, example.name(), digest, values));
      } catch (IOException e) {
        skipped.add(new Skipped(example.name(), String.valueOf(e.getMessage())));
      }
      index++;
    }
    if (!loaded.isEmpty()) {
      Iterator<Values> computed =
          devices
              .run(
                  batch.number(),
                  loaded,
                  targets,
                  (scope, outputs, first) -> download(outputs, targets))
              .iterator();
      for (Result<Values> input : loaded) {
        Values values = computed.next();
        cache.ifPresent(
            open ->
                targets.forEach(
                    target -> open.put(key(target, input.digest()), values.parts(target))));
        results.add(new Result<>(input.index(), input.name(), input.digest(), values));
      }
    }
    results.sort(Comparator.comparingLong(Result::index));
    return new Outcome<>(results, skipped);
  }

  private Optional<Values> cached(Store cache, String digest, List<String> targets) {
    Map<String, Map<String, Array>> found = new HashMap<>();
    targets.forEach(
        target -> cache.get(key(target, digest)).ifPresent(parts -> found.put(target, parts)));
    return found.keySet().containsAll(targets) ? Optional.of(new Values(found)) : Optional.empty();
  }

  private String key(String layer, String imageDigest) {
    return Digest.of("output", network.outputKey(layer), imageDigest);
  }

  private static List<Values> download(List<Parts> outputs, List<String> targets) {
    return IntStream.range(0, outputs.get(0).tensors().get(0).items())
        .mapToObj(
            item -> {
              Map<String, Map<String, Array>> byLayer = new HashMap<>();
              for (int target = 0; target < targets.size(); target++) {
                Map<String, Array> parts = new LinkedHashMap<>();
                outputs
                    .get(target)
                    .byName()
                    .forEach((name, tensor) -> parts.put(name, tensor.read(item)));
                byLayer.put(targets.get(target), parts);
              }
              return new Values(byLayer);
            })
        .toList();
  }

  private static boolean areImages(List<Node> sources) {
    return sources.stream().anyMatch(Node::isInput);
  }

  private interface BatchWork<T> {
    T run(Batch batch) throws IOException;
  }
}
