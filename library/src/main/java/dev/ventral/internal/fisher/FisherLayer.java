package dev.ventral.internal.fisher;

import static dev.ventral.internal.fisher.FisherType.COMPONENTS;
import static dev.ventral.internal.fisher.FisherType.DIMENSIONS;
import static dev.ventral.internal.fisher.FisherType.ITERATIONS;
import static dev.ventral.internal.fisher.FisherType.LENGTH;
import static dev.ventral.internal.fisher.FisherType.POSITION;
import static dev.ventral.internal.fisher.FisherType.SAMPLES;
import static dev.ventral.internal.fisher.FisherType.TEMPERATURE;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.FisherVector;
import dev.ventral.engine.op.GaussianMixture;
import dev.ventral.engine.op.MixtureMoments;
import dev.ventral.engine.op.Window;
import dev.ventral.internal.layer.Learned;
import dev.ventral.internal.layer.Patches;
import dev.ventral.internal.sparse.Draw;
import dev.ventral.job.Job;
import dev.ventral.layer.Drawable;
import dev.ventral.layer.Explainable;
import dev.ventral.layer.Figure;
import dev.ventral.layer.Layer;
import dev.ventral.layer.Learning;
import dev.ventral.layer.Parts;
import dev.ventral.layer.Settings;
import dev.ventral.layer.Shardable;
import dev.ventral.layer.Shards;
import dev.ventral.layer.Training;
import dev.ventral.layer.Transform;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Learns a mixture of its input's descriptors, and gives their Fisher vector. */
record FisherLayer(Settings settings) implements Layer, Explainable, Drawable, Shardable {
  private static final int MOST_CHANNELS = 4096;

  /** Samples go to the engine this many at a time. */
  private static final int PIECE = 4096;

  private static final Array NO_ROWS = Array.zeros(Shape.of(0, 1));

  @Override
  public Learning learning() {
    return Learning.SAMPLE;
  }

  @Override
  public Map<String, Array> learn(Training training) {
    Engine engine = training.engine();
    checkSupported(engine);
    List<Patches.Patch> descriptors = draw(training, settings.get(SAMPLES));
    checkAny(descriptors.size());
    Embedding embedding = embedding(Embedding.scatter(engine, samples(descriptors).iterator()));
    // The descriptors are in random order.
    Array starts =
        Embedding.samples(
            IntStream.range(0, settings.get(COMPONENTS))
                .mapToObj(i -> descriptors.get(i % descriptors.size()))
                .toList());
    try (Scope scope = engine.newScope()) {
      Points points = new Points(scope, embedding.projection(), samples(descriptors).iterator());
      return learn(training, embedding, starts, points::moments);
    }
  }

  @Override
  public Stream<HostArray> rows(Training shard, int first, int total) {
    checkSupported(shard.engine());
    long samples = settings.get(SAMPLES);
    int share = (int) (samples * (first + shard.size()) / total - samples * first / total);
    return share == 0 ? Stream.empty() : samples(draw(shard, share));
  }

  /** With no state this gives the scatter; with a projection and a mixture, the moments. */
  @Override
  public Shards.Summary summarize(
      Iterator<HostArray> rows, List<Array> state, Engine engine, Job job) {
    if (state.isEmpty()) {
      return new Shards.Summary(List.of(Embedding.scatter(engine, rows)), NO_ROWS);
    }
    GaussianMixture mixture = new GaussianMixture(state.get(1), state.get(2), state.get(3), 1);
    try (Scope scope = engine.newScope()) {
      Array moments = new Points(scope, state.get(0), rows).moments(mixture);
      return new Shards.Summary(List.of(moments), NO_ROWS);
    }
  }

  @Override
  public Map<String, Array> learn(Shards shards, Training driver) {
    checkAny(shards.count());
    Embedding embedding = embedding(shards.summarize(List.of()).sums().get(0));
    int components = settings.get(COMPONENTS);
    int[] drawn = Draw.distinct(components, shards.count(), driver.random(-1));
    // Shards of blank images give no samples, which may leave fewer than there are Gaussians.
    Array starts =
        shards.rows(IntStream.range(0, components).map(i -> drawn[i % drawn.length]).toArray());
    Array projection = embedding.projection();
    return learn(
        driver,
        embedding,
        starts,
        mixture ->
            shards
                .summarize(
                    List.of(projection, mixture.weights(), mixture.means(), mixture.variances()))
                .sums()
                .get(0));
  }

  @Override
  public Transform open(Map<String, Array> learned, Function<Op, Plan> planner) {
    Plan plan = planner.apply(operation(learned));
    return (scope, inputs) ->
        Parts.of(scope.apply(plan, inputs.get(0).tensors().toArray(Tensor[]::new)));
  }

  @Override
  public List<Array> explain(Activations activations, List<Array> evidence) {
    return FisherEvidence.ofDescriptors(
        operation(activations.learned()),
        activations.scope(),
        activations.inputs().get(0).tensors(),
        evidence.get(0));
  }

  @Override
  public List<Figure> figures(Context context) {
    return MixtureFigures.of(
        operation(context.learned()),
        context.inputStyle(),
        Optional.ofNullable(context.learned().get("history")));
  }

  private FisherVector operation(Map<String, Array> learned) {
    GaussianMixture mixture =
        new GaussianMixture(
            Learned.array(learned, "weights"),
            Learned.array(learned, "means"),
            Learned.array(learned, "variances"),
            settings.get(TEMPERATURE));
    return new FisherVector(
        Learned.array(learned, "axes"), settings.get(POSITION), mixture, settings.get(LENGTH));
  }

  private Embedding embedding(Array scatter) {
    return new Embedding(scatter, settings.get(DIMENSIONS), settings.get(POSITION));
  }

  private Map<String, Array> learn(
      Training training,
      Embedding embedding,
      Array starts,
      Function<GaussianMixture, Array> moments) {
    MixtureLearner learner =
        new MixtureLearner(
            Points.of(training.engine(), embedding.projection(), starts), embedding.variances());
    int iterations = settings.get(ITERATIONS);
    for (int iteration = 1; iteration <= iterations; iteration++) {
      learner.step(moments.apply(learner.mixture()));
      training.job().report("learning " + training.layer(), iteration, iterations);
    }
    return Map.of(
        "axes", embedding.axes(),
        "weights", learner.mixture().weights(),
        "means", learner.mixture().means(),
        "variances", learner.mixture().variances(),
        "history", learner.spreads());
  }

  /** Returns up to that many different descriptors that are not blank. */
  private List<Patches.Patch> draw(Training training, int count) {
    List<Integer> channels = Patches.channels(training);
    int dimensions = settings.get(DIMENSIONS);
    if (Set.copyOf(channels).size() > 1
        || channels.get(0) < dimensions
        || channels.get(0) > MOST_CHANNELS) {
      throw new IllegalArgumentException(
          "takes descriptors of one length, from dimensions = %d up to %d, but the input's have %s values; lower dimensions, or choose another input"
              .formatted(dimensions, MOST_CHANNELS, channels));
    }
    List<Integer> parts = IntStream.range(0, channels.size()).boxed().toList();
    Patches.Request request = new Patches.Request(parts, Window.POINT, count);
    // Repeats would teach a mixture nothing, and make a few small images as slow as many.
    return Patches.cut(training, List.of(request)).get(0).stream().distinct().toList();
  }

  private static Stream<HostArray> samples(List<Patches.Patch> descriptors) {
    return IntStream.iterate(0, from -> from < descriptors.size(), from -> from + PIECE)
        .mapToObj(from -> descriptors.subList(from, Math.min(from + PIECE, descriptors.size())))
        .map(Embedding::samples);
  }

  /** Refuses an engine before the sampling, which takes long, and not after it. */
  private static void checkSupported(Engine engine) {
    Array one = Array.ofRows(new float[] {1});
    Array point = Array.ofRows(new float[] {1, 1, 1});
    GaussianMixture mixture = new GaussianMixture(one, point, point, 1);
    for (Op op : List.of(new FisherVector(one, 0, mixture, 1), new MixtureMoments(mixture))) {
      if (!engine.supports(op)) {
        throw new IllegalArgumentException(
            "the engine %s lacks the operation %s; choose another engine"
                .formatted(engine.name(), op.getClass().getSimpleName()));
      }
    }
  }

  private static void checkAny(int descriptors) {
    if (descriptors == 0) {
      throw new IllegalArgumentException(
          "the images are blank, or too small for any descriptor; raise input.size or input.minimum");
    }
  }
}
