package dev.ventral.internal.run;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.image.ImageSource;
import dev.ventral.internal.graph.Graph;
import dev.ventral.internal.graph.Node;
import dev.ventral.internal.io.DiskCache;
import dev.ventral.internal.io.HeapBudget;
import dev.ventral.job.Job;
import dev.ventral.job.Skipped;
import dev.ventral.layer.Parts;
import dev.ventral.layer.Training;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/** Streams images through a network: decoding, caching and computing overlap, and order is kept. */
public final class Runner implements AutoCloseable {
  /** Feature vectors are cheap one by one, and a classifier reads its weights once a batch. */
  private static final int VECTORS_PER_BATCH = 32;

  private static final int REASONS_KEPT = 1000;

  /** The share of a device's memory that images may keep, beside the samples cut from them. */
  private static final double KEPT_SHARE = 0.15;

  private final Job job;
  private final Optional<DiskCache> cache;
  private final Network network;
  private final Devices devices;
  private final Workers workers;
  private KeptInputs kept = new KeptInputs(0);
  private final Map<String, String> skipReasons = new ConcurrentHashMap<>();

  /** Opens the job's engines. */
  public Runner(Graph graph, Map<String, Map<String, Array>> learned, Job job) {
    this.job = job;
    this.cache = job.cache().map(DiskCache::new);
    this.network = new Network(graph, learned, job.openEngines());
    this.devices = new Devices(network, job.threads());
    this.workers = new Workers(devices.workers(), HeapBudget.lookAhead(), job);
  }

  /** Returns the network that this runs. */
  public Network network() {
    return network;
  }

  /** Returns the job. */
  public Job job() {
    return job;
  }

  /** Returns the job's cache, if it has one. */
  public Optional<DiskCache> cache() {
    return cache;
  }

  /** Returns why images were skipped, by name: the first thousand at most. */
  public Map<String, String> skipReasons() {
    return Map.copyOf(skipReasons);
  }

  /** Computes the targets of each readable image as the stream is consumed, reporting progress. */
  public Stream<Result<LayerOutputs>> compute(String stage, Feed feed, List<String> targets) {
    Computation computation = new Computation(network, devices, cache, feed, targets);
    job.report(stage, 0, feed.total);
    AtomicLong done = new AtomicLong();
    return inBatches(feed, computation.readsImages(), computation::run)
        .flatMap(
            outcome -> {
              outcome.skipped().forEach(this::skip);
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
    Feed feed = Feed.of(network.graph(), Stream.of(image));
    Batch batch = new Batch(Thread.currentThread().getId(), 0, List.of(feed.items.next()));
    Computation.Outcome outcome =
        workers.whileOpen(
            () -> new Computation(network, devices, cache, feed, targets).run(batch, bytes -> {}));
    if (outcome.results().isEmpty()) {
      throw new IOException(
          "cannot read %s: %s".formatted(image.name(), outcome.skipped().get(0).reason()));
    }
    return outcome.results().get(0);
  }

  /** Lets a function compute the targets of one image on a device, on the calling thread. */
  public <T> T visitOne(ImageSource image, List<String> targets, Function<Pass, T> function)
      throws IOException {
    Feed feed = Feed.of(network.graph(), Stream.of(image));
    List<Result<LayerOutputs>> loaded =
        load(new Batch(0, 0, List.of(feed.items.next())), network.sources(feed, targets));
    return workers.whileOpen(
        () -> devices.run(0, loaded, pass -> List.of(function.apply(pass))).get(0));
  }

  /** Does some learning, during which images that are visited again stay on an accelerator. */
  public void keepingInputs(Runnable learning) {
    Engine engine = network.engines().get(0);
    try (KeptInputs inputs =
        new KeptInputs(engine.isAccelerator() ? (long) (KEPT_SHARE * engine.budgetBytes()) : 0)) {
      kept = inputs;
      learning.run();
    }
  }

  /** Lets a learner see the targets on the device, for items that are known to be readable. */
  public <T> Stream<T> visit(Feed feed, List<String> targets, Training.Visitor<T> visitor) {
    List<Node> sources = network.sources(feed, targets);
    List<String> names = sources.stream().map(Node::name).toList();
    boolean keepable =
        sources.stream().allMatch(Node::isInput)
            && network.averagedFor(targets, feed.supplied).isEmpty();
    KeptInputs inputs = keepable ? kept : new KeptInputs(0);
    return inBatches(
            feed,
            sources.stream().anyMatch(Node::isInput),
            (batch, meter) -> {
              boolean onDevice = inputs.has(batch, names);
              List<Result<LayerOutputs>> loaded = load(batch, onDevice ? List.of() : sources);
              meter.accept(loaded.stream().mapToLong(image -> image.value().bytes()).sum());
              return devices.run(
                  batch.number(),
                  loaded,
                  pass -> {
                    Map<String, Parts> outputs =
                        onDevice
                            ? pass.outputsFrom(
                                names, layer -> inputs.load(batch, pass, layer), targets)
                            : inputs.keep(batch, pass, names, pass.variedOutputs(targets));
                    return visitor.visit(
                        pass.scope(), Network.select(outputs, targets), pass.first());
                  });
            })
        .flatMap(List::stream);
  }

  /** Waits for the work that has started, and frees the engines. */
  @Override
  public void close() {
    try (network) {
      workers.close();
    }
  }

  private void skip(Skipped image) {
    if (skipReasons.size() < REASONS_KEPT) {
      skipReasons.put(image.path(), image.reason());
    }
    job.skip(image);
  }

  private List<Result<LayerOutputs>> load(Batch batch, List<Node> sources) throws IOException {
    List<Result<LayerOutputs>> loaded = new ArrayList<>();
    for (FeedItem item : batch.items()) {
      loaded.add(
          new Result<>(
              batch.first() + loaded.size(),
              item.name(),
              "",
              ImageIdentity.UNKNOWN,
              item.load(sources, network)));
    }
    return loaded;
  }

  private <T> Stream<T> inBatches(Feed feed, boolean ofImages, BatchWork<T> work) {
    int size = ofImages ? devices.preferredBatch() : VECTORS_PER_BATCH;
    return workers.inOrder(
        new Iterator<Workers.Task<T>>() {
          private long number;

          @Override
          public boolean hasNext() {
            return feed.items.hasNext();
          }

          @Override
          public Workers.Task<T> next() {
            List<FeedItem> items = new ArrayList<>();
            while (items.size() < size && feed.items.hasNext()) {
              items.add(feed.items.next());
            }
            Batch batch = new Batch(number, number * size, items);
            number++;
            return meter -> work.run(batch, meter);
          }
        });
  }

  private interface BatchWork<T> {
    T run(Batch batch, LongConsumer meter) throws IOException;
  }
}
