package dev.ventral.internal.hmp;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Shape;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.GatherAt;
import dev.ventral.engine.op.Omp;
import dev.ventral.engine.op.Window;
import dev.ventral.internal.sparse.Atoms;
import dev.ventral.internal.sparse.DictionaryLearner;
import dev.ventral.internal.sparse.Draw;
import dev.ventral.internal.sparse.Objective;
import dev.ventral.internal.sparse.SampleRows;
import dev.ventral.internal.sparse.Samples;
import dev.ventral.job.Job;
import dev.ventral.layer.Drawable;
import dev.ventral.layer.Figure;
import dev.ventral.layer.Layer;
import dev.ventral.layer.Learning;
import dev.ventral.layer.Local;
import dev.ventral.layer.Parts;
import dev.ventral.layer.Revealing;
import dev.ventral.layer.Settings;
import dev.ventral.layer.Shardable;
import dev.ventral.layer.Shards;
import dev.ventral.layer.Training;
import dev.ventral.layer.Transform;
import dev.ventral.sparse.Dictionary;
import dev.ventral.sparse.Ksvd;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Learns a dictionary from windows of its input by MI-KSVD, and codes every window with it. */
public final class OmpLayer implements Layer, Local, Drawable, Revealing, Shardable {
  /** Keeps rounding noise on a flat patch from being coded. */
  private static final float FLOOR = 1e-12f;

  /** A sample with less energy is too nearly flat to start an atom from. */
  private static final double FLAT = 1e-8;

  private final Settings settings;
  private final Window window;
  private final boolean ofPixels;

  OmpLayer(Settings settings) {
    this.settings = settings;
    this.window = Window.of(settings.get(OmpType.WINDOW), settings.get(OmpType.STRIDE));
    this.ofPixels = settings.get(OmpType.NORMALIZER).equals("patch");
  }

  @Override
  public Window window(int part) {
    return window;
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
    try (Samples samples = sample(training, settings.get(OmpType.SAMPLES));
        DictionaryLearner learner =
            new DictionaryLearner(
                training.engine(), samples, objective(), Ksvd.Update.PARALLEL, training.job())) {
      Dictionary start =
          training
              .resume()
              .map(OmpLayer::fromArrays)
              .orElseGet(() -> start(samples, training.random(-1)));
      return toArrays(
          learner.learn(
              "learning " + training.layer(),
              start,
              settings.get(OmpType.ITERATIONS),
              state -> training.checkpoint(toArrays(state))));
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
    return (scope, inputs) -> Parts.of(scope.apply(plan, inputs.get(0).only()));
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
    return windows(shard, settings.get(OmpType.SAMPLES), first, total);
  }

  @Override
  public Shards.Summary summarize(
      Iterator<HostArray> rows, List<Array> atoms, Engine engine, Job job) {
    return ShardedSamples.summarize(rows, atoms.get(0), objective(), engine, job);
  }

  @Override
  public Map<String, Array> learn(Shards shards, Training driver) {
    ShardedSamples samples = new ShardedSamples(shards);
    checkAny(samples);
    return toArrays(
        samples.learn(
            "learning " + driver.layer(),
            start(samples, driver.random(-1)),
            settings.get(OmpType.ITERATIONS),
            objective(),
            driver.engine(),
            driver.job()));
  }

  /** Returns the dictionary that learning starts from. */
  public Dictionary start(SampleRows samples, RandomGenerator random) {
    return new Dictionary(
        Atoms.drawn(samples, settings.get(OmpType.ATOMS), FLAT, random), List.of());
  }

  /** Draws windows evenly from the training images, conditioned exactly as for coding. */
  public Samples sample(Training training, int count) {
    String stage = "sampling " + training.layer();
    int images = Math.min(training.size(), count);
    training.job().report(stage, 0, images);
    Iterator<HostArray> drawn = windows(training, count, 0, training.size()).iterator();
    HostArray rows = drawn.next();
    Samples samples = new Samples(rows.shape().columns(), training.job());
    try {
      samples.add(rows);
      for (int done = 1; drawn.hasNext(); done++) {
        samples.add(drawn.next());
        training.job().report(stage, done + 1, images);
      }
      checkAny(samples);
      return samples;
    } catch (RuntimeException e) {
      samples.close();
      throw e;
    }
  }

  /**
   * Returns each image's share of {@code count} windows. The training may hold a part of a larger
   * sample: the images from {@code offset} onwards, of {@code total}.
   */
  public Stream<HostArray> windows(Training training, int count, int offset, int total) {
    int images = Math.min(total, count);
    return training.visit(
        Math.max(0, images - offset),
        (scope, inputs, first) -> {
          Tensor maps = inputs.get(0).only();
          List<Array> positions = new ArrayList<>();
          for (int item = 0; item < maps.items(); item++) {
            int image = offset + first + item;
            int share = count / images + (image < count % images ? 1 : 0);
            positions.add(
                positions(window.over(maps.shapes().get(item)), share, training.random(image)));
          }
          GatherAt gather =
              new GatherAt(window, conditioning(window.over(maps.shapes().get(0)).columns()));
          Tensor rows = scope.apply(gather, maps, scope.upload(positions));
          return IntStream.range(0, rows.items())
              .<HostArray>mapToObj(ofPixels ? rows::read : rows::readSparse)
              .toList();
        });
  }

  /** Refuses a sample that has no window. */
  public void checkAny(SampleRows samples) {
    if (samples.count() == 0) {
      throw new IllegalArgumentException(
          "no training image is large enough for a window of side %d; raise input.size or input.minimum"
              .formatted(window.side()));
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
    float[] positions = new float[2 * chosen.length];
    for (int i = 0; i < chosen.length; i++) {
      int row = chosen[i] / grid.extent(1);
      positions[2 * i] = row;
      positions[2 * i + 1] = chosen[i] % grid.extent(1);
    }
    return Array.of(Shape.of(chosen.length, 2), positions);
  }

  /** Returns the arrays that a model keeps of a dictionary. */
  public static Map<String, Array> toArrays(Dictionary dictionary) {
    float[][] history =
        dictionary.history().stream()
            .map(
                step ->
                    new float[] {(float) step.error(), (float) step.coherence(), step.replaced()})
            .toArray(float[][]::new);
    return Map.of("atoms", dictionary.atoms(), "history", Array.ofRows(history));
  }

  private static Dictionary fromArrays(Map<String, Array> arrays) {
    Array history = Objects.requireNonNull(arrays.get("history"));
    return new Dictionary(
        Objects.requireNonNull(arrays.get("atoms")),
        IntStream.range(0, history.shape().rows())
            .mapToObj(history::row)
            .map(step -> new Dictionary.Iteration(step[0], step[1], (int) step[2]))
            .toList());
  }
}
