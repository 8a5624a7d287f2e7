package dev.ventral.internal.hmp;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.ResidentArray;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.GatherAt;
import dev.ventral.engine.op.Omp;
import dev.ventral.engine.op.Window;
import dev.ventral.internal.layer.Positions;
import dev.ventral.internal.sparse.Atoms;
import dev.ventral.internal.sparse.DictionaryLearner;
import dev.ventral.internal.sparse.Draw;
import dev.ventral.internal.sparse.LearnedAtoms;
import dev.ventral.internal.sparse.Objective;
import dev.ventral.internal.sparse.SampleRows;
import dev.ventral.internal.sparse.Samples;
import dev.ventral.job.Job;
import dev.ventral.layer.Drawable;
import dev.ventral.layer.Figure;
import dev.ventral.layer.Layer;
import dev.ventral.layer.Learning;
import dev.ventral.layer.Local;
import dev.ventral.layer.Revealing;
import dev.ventral.layer.Settings;
import dev.ventral.layer.Shardable;
import dev.ventral.layer.Shards;
import dev.ventral.layer.Training;
import dev.ventral.layer.Transform;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** Learns a dictionary from windows of its input by MI-KSVD, and codes every window with it. */
public final class OmpLayer implements Layer, Local, Drawable, Revealing, Shardable {
  /** Keeps rounding noise on a flat patch from being coded. */
  private static final float FLOOR = 1e-12f;

  /** A sample with less energy is too nearly flat to start an atom from. */
  private static final double FLAT = 1e-8;

  private final Settings settings;
  private final Window window;

  OmpLayer(Settings settings) {
    this.settings = settings;
    this.window = Window.of(settings.get(OmpType.WINDOW), settings.get(OmpType.STRIDE));
  }

  @Override
  public Window window(int part) {
    return window;
  }

  @Override
  public int inputPart(int part) {
    return part;
  }

  /** Returns what the dictionary is learned for. */
  public Objective objective() {
    return new Objective(settings.get(OmpType.SPARSITY), settings.get(OmpType.INCOHERENCE), FLOOR);
  }

  @Override
  public Learning learning() {
    return Learning.SAMPLE;
  }

  @Override
  public Map<String, Array> learn(Training training) {
    try (Samples samples = sample(training, settings.get(OmpType.SAMPLES))) {
      LearnedAtoms start =
          training
              .resume()
              .map(LearnedAtoms::resumed)
              .orElseGet(() -> start(samples, training.random(-1)));
      boolean checkpoints = training.job().cache().isPresent();
      return learn(
          samples,
          start,
          training,
          state -> {
            if (checkpoints) {
              training.checkpoint(state.get().checkpoint());
            }
          });
    }
  }

  @Override
  public Transform open(Map<String, Array> learned, Function<Op, Plan> planner) {
    Array atoms = Objects.requireNonNull(learned.get("atoms"));
    Plan plan =
        planner.apply(
            new Omp(
                atoms,
                window,
                conditioning(atoms.shape().columns()),
                objective().sparsity(),
                0,
                FLOOR));
    return (scope, inputs) ->
        Offsets.parts(inputs.get(0).tensors().stream().map(map -> scope.apply(plan, map)).toList());
  }

  @Override
  public List<Figure> figures(Context context) {
    return DictionaryFigures.of(context, window.side(), settings.get(OmpType.EXAMPLES));
  }

  @Override
  public Optional<String> retained(Map<String, Array> learned) {
    return Optional.ofNullable(learned.get(DictionaryFigures.CROPS))
        .map(crops -> "crops of training pictures, which 'train --model' leaves out");
  }

  @Override
  public Map<String, Array> essential(Map<String, Array> learned) {
    Map<String, Array> essential = new HashMap<>(learned);
    essential.remove(DictionaryFigures.CROPS);
    return essential;
  }

  @Override
  public Stream<HostArray> rows(Training shard, int first, int total) {
    return windows(shard, settings.get(OmpType.SAMPLES), first, total, OmpLayer::readAsStored);
  }

  @Override
  public Shards.Summary summarize(
      Iterator<HostArray> rows, List<Array> atoms, Engine engine, Job job) {
    return ShardedSamples.summarize(rows, objective().coding(atoms.get(0)), engine, job);
  }

  @Override
  public Map<String, Array> learn(Shards shards, Training driver) {
    try (Scope scope = driver.engine().newScope()) {
      ShardedSamples samples = new ShardedSamples(shards, scope);
      checkUsable(samples);
      return learn(samples, start(samples, driver.random(-1)), driver, state -> {});
    }
  }

  /** Returns the atoms that learning starts from. */
  public LearnedAtoms start(SampleRows samples, RandomGenerator random) {
    return LearnedAtoms.startingFrom(
        Atoms.drawn(samples, settings.get(OmpType.ATOMS), FLAT, random));
  }

  /** Draws windows evenly from the training images, conditioned exactly as for coding. */
  public Samples sample(Training training, int count) {
    String stage = "sampling " + training.layer();
    int images = Math.min(training.size(), count);
    training.job().report(stage, 0, images);
    Samples samples = new Samples(training.engine(), training.job());
    try (Stream<ResidentArray> drawn =
        windows(training, count, 0, training.size(), samples::hold)) {
      AtomicInteger done = new AtomicInteger();
      drawn.forEachOrdered(
          rows -> {
            samples.add(rows);
            training.job().report(stage, done.incrementAndGet(), images);
          });
      checkUsable(samples);
      return samples;
    } catch (RuntimeException e) {
      samples.close();
      throw e;
    }
  }

  private Map<String, Array> learn(
      SampleRows samples,
      LearnedAtoms start,
      Training training,
      Consumer<Supplier<LearnedAtoms>> observer) {
    return DictionaryLearner.parallel(samples, objective(), training.job())
        .learn("learning " + training.layer(), start, settings.get(OmpType.ITERATIONS), observer)
        .arrays();
  }

  /**
   * Cuts each image's share of {@code count} windows, as {@code [share, 1, length]}, and returns
   * what {@code take} makes of them. The training may hold a part of a larger sample: the images
   * from {@code offset} onwards, of {@code total}.
   */
  private <T> Stream<T> windows(
      Training training,
      int count,
      int offset,
      int total,
      BiFunction<Scope, Tensor, List<T>> take) {
    int images = Math.min(total, count);
    return training.visit(
        Math.max(0, images - offset),
        (scope, inputs, first) -> {
          // Maps at other offsets have the same statistics.
          Tensor maps = inputs.get(0).tensors().get(0);
          List<Array> positions = new ArrayList<>();
          for (int item = 0; item < maps.items(); item++) {
            int image = offset + first + item;
            int share = count / images + (image < count % images ? 1 : 0);
            positions.add(
                positions(window.over(maps.shapes().get(item)), share, training.random(image)));
          }
          GatherAt gather =
              new GatherAt(window, conditioning(window.over(maps.shapes().get(0)).columns()));
          return take.apply(scope, scope.apply(gather, maps, scope.upload(positions)));
        });
  }

  private static List<HostArray> readAsStored(Scope scope, Tensor windows) {
    List<ResidentArray> kept = scope.keep(windows);
    try {
      return kept.stream().map(rows -> Samples.asMatrix(rows.read())).toList();
    } finally {
      kept.forEach(ResidentArray::close);
    }
  }

  /** Refuses a sample that has no window, or none that would be coded. */
  private void checkUsable(SampleRows samples) {
    if (samples.count() == 0) {
      throw new IllegalArgumentException(
          "no training image is large enough for a window of side %d; raise input.size or input.minimum"
              .formatted(window.side()));
    }
    if (samples.energy() <= (double) FLOOR * samples.count()) {
      throw new IllegalArgumentException(
          "all %d sampled windows are blank, so there is nothing to learn; check that the training images are not each of one flat colour"
              .formatted(samples.count()));
    }
  }

  private Conditioning conditioning(int length) {
    float epsilon = settings.get(OmpType.EPSILON).floatValue();
    return switch (settings.get(OmpType.NORMALIZER)) {
      case "floored" -> new Conditioning(false, Conditioning.Divisor.FLOORED_NORM, epsilon);
      case "soft" -> new Conditioning(false, Conditioning.Divisor.SOFT_NORM, epsilon);
      default -> new Conditioning(true, Conditioning.Divisor.CONSTANT, (float) Math.sqrt(length));
    };
  }

  private static Array positions(Shape grid, int count, RandomGenerator random) {
    int[] chosen = Draw.distinct(count, grid.rows(), random);
    int across = grid.extent(1);
    return Positions.of(chosen.length, i -> chosen[i] / across, i -> chosen[i] % across)
        .reshape(chosen.length, 1, 2);
  }
}
