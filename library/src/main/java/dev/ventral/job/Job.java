package dev.ventral.job;

import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineOptions;
import dev.ventral.engine.EngineProvider;
import dev.ventral.engine.Engines;
import dev.ventral.engine.Precision;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The conditions of a piece of work: engine, threads, seed, cache, reporting and cancellation.
 *
 * <p>Immutable, and reusable for any number of calls.
 */
public final class Job {
  private final Fields fields;

  private Job(Fields fields) {
    this.fields = fields;
  }

  /** Returns the best engine's first device, every processor, seed 0 and no cache. */
  public static Job defaults() {
    return new Job(new Fields());
  }

  /** Chooses the engine by name, or {@code auto}. */
  public Job withEngine(String name) {
    return with(copy -> copy.engine = name);
  }

  /** Deals batches of images over these devices. Other work runs on the first. */
  public Job withDevices(List<Integer> devices) {
    if (devices.isEmpty()
        || Set.copyOf(devices).size() < devices.size()
        || Collections.min(devices) < 0) {
      throw new IllegalArgumentException("name each device once, numbered from 0, not " + devices);
    }
    return with(copy -> copy.devices = List.copyOf(devices));
  }

  /** Deals batches of images over every device that the engine finds. */
  public Job withAllDevices() {
    return with(copy -> copy.devices = List.of());
  }

  /** Chooses the precision. */
  public Job withPrecision(Precision precision) {
    return with(copy -> copy.options = copy.options.withPrecision(precision));
  }

  /** Limits the threads that decode and compute. */
  public Job withThreads(int threads) {
    return with(copy -> copy.options = copy.options.withThreads(threads));
  }

  /** Sets the seed from which every random choice derives. */
  public Job withSeed(long seed) {
    return with(copy -> copy.seed = seed);
  }

  /** Keeps features and learners' progress in a folder, so that stopped work resumes. */
  public Job withCache(Path folder) {
    return with(copy -> copy.cache = folder);
  }

  /** Makes an unreadable image an error, instead of leaving it out. */
  public Job withStrict(boolean strict) {
    return with(copy -> copy.strict = strict);
  }

  /** Reports progress and skipped images to a listener. */
  public Job withListener(Listener listener) {
    return with(copy -> copy.listener = listener);
  }

  /**
   * Stops the work with a {@link CancellationException} soon after this turns true. Interrupting
   * the calling thread does the same.
   */
  public Job withCancellation(BooleanSupplier cancelled) {
    return with(copy -> copy.cancelled = cancelled);
  }

  /** Returns the engine asked for, which may be {@code auto}. */
  public String engine() {
    return fields.engine;
  }

  /** Returns the most threads that work at once. */
  public int threads() {
    return fields.options.threads();
  }

  /** Returns the precision. */
  public Precision precision() {
    return fields.options.precision();
  }

  /** Returns the seed. */
  public long seed() {
    return fields.seed;
  }

  /** Returns the cache folder, if there is one. */
  public Optional<Path> cache() {
    return Optional.ofNullable(fields.cache);
  }

  /**
   * Returns the random stream of one purpose and index, which depends only on them and the seed.
   */
  public RandomGenerator random(String purpose, long index) {
    long stream = new SplittableRandom(fields.seed).nextLong() + purpose.hashCode();
    return new SplittableRandom(
        new SplittableRandom(new SplittableRandom(stream).nextLong() + index).nextLong());
  }

  /** Opens the engine on the first of the chosen devices. */
  public Engine openEngine() {
    EngineProvider provider = Engines.select(fields.engine);
    return provider.open(fields.options.withDevice(devicesOf(provider).get(0)));
  }

  /** Opens the engine once on each of the chosen devices. */
  public List<Engine> openEngines() {
    EngineProvider provider = Engines.select(fields.engine);
    List<Engine> engines = new ArrayList<>();
    try {
      devicesOf(provider)
          .forEach(device -> engines.add(provider.open(fields.options.withDevice(device))));
    } catch (RuntimeException e) {
      engines.forEach(Engine::close);
      throw e;
    }
    return List.copyOf(engines);
  }

  /** Tells the listener how far a stage has come, unless the job has been cancelled. */
  public void report(Progress progress) {
    checkCancelled();
    fields.listener.progress(progress);
  }

  /** Reports progress that has no detail. */
  public void report(String stage, long done, long total) {
    report(new Progress(stage, done, total, ""));
  }

  /**
   * Tells the listener that an image is left out.
   *
   * @throws IllegalArgumentException instead, if the job is strict
   */
  public void skip(Skipped skipped) {
    if (fields.strict) {
      throw new IllegalArgumentException(
          "cannot use %s: %s".formatted(skipped.path(), skipped.reason()));
    }
    fields.listener.skipped(skipped);
  }

  /** Throws a {@link CancellationException} if the job has been cancelled. */
  public void checkCancelled() {
    if (fields.cancelled.getAsBoolean() || Thread.currentThread().isInterrupted()) {
      throw new CancellationException("the job was cancelled");
    }
  }

  private List<Integer> devicesOf(EngineProvider provider) {
    int count = provider.probe().devices().size();
    if (fields.devices.isEmpty()) {
      return IntStream.range(0, count).boxed().toList();
    }
    if (Collections.max(fields.devices) >= count) {
      throw new IllegalArgumentException(
          "engine %s has no device %d; choose from 0 to %d"
              .formatted(provider.name(), Collections.max(fields.devices), count - 1));
    }
    return fields.devices;
  }

  private Job with(Consumer<Fields> change) {
    Fields copy = fields.copy();
    change.accept(copy);
    return new Job(copy);
  }

  /** Changed only before a job's constructor publishes it. */
  private static final class Fields {
    String engine = Engines.AUTO;
    List<Integer> devices = List.of(0); // Empty stands for all.
    EngineOptions options = EngineOptions.defaults();
    long seed;
    @Nullable Path cache;
    boolean strict;
    Listener listener = new Listener() {};
    BooleanSupplier cancelled = () -> false;

    Fields copy() {
      Fields copy = new Fields();
      copy.engine = engine;
      copy.devices = devices;
      copy.options = options;
      copy.seed = seed;
      copy.cache = cache;
      copy.strict = strict;
      copy.listener = listener;
      copy.cancelled = cancelled;
      return copy;
    }
  }
}
