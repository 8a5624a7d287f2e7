package dev.ventral.internal.fisher;

import dev.ventral.engine.Array;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.op.Window;
import dev.ventral.internal.layer.Learned;
import dev.ventral.internal.layer.Patches;
import dev.ventral.layer.Layer;
import dev.ventral.layer.LayerType;
import dev.ventral.layer.Learning;
import dev.ventral.layer.Setting;
import dev.ventral.layer.Settings;
import dev.ventral.layer.Training;
import dev.ventral.layer.Transform;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The layer type {@code fisher}: one Fisher vector of all the descriptors in its input's maps. */
public final class FisherType implements LayerType {
  private static final int MOST_CHANNELS = 4096;
  private static final Setting<Integer> COMPONENTS =
      Setting.integer("components", 256, 1, 16_384, "Gaussians in the mixture");
  private static final Setting<Integer> DIMENSIONS =
      Setting.integer("dimensions", 64, 1, 1024, "principal components kept of each descriptor");
  private static final Setting<Double> POSITION =
      Setting.number("position", 2, 0, 100, "how much a descriptor's place counts; 0 ignores it");
  private static final Setting<Double> TEMPERATURE =
      Setting.number("temperature", 2.5, 0.1, 100, "above 1, more Gaussians share a descriptor");
  private static final Setting<Double> LENGTH =
      Setting.number("length", 1, 1e-3, 1e3, "the vector's length: its weight beside other paths");
  private static final Setting<Integer> SAMPLES =
      Setting.integer("samples", 150_000, 1, 2_000_000, "descriptors that the mixture learns from");
  private static final Setting<Integer> ITERATIONS =
      Setting.integer("iterations", 12, 1, 10_000, "iterations of expectation-maximisation");

  @Override
  public String name() {
    return "fisher";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(COMPONENTS, DIMENSIONS, POSITION, TEMPERATURE, LENGTH, SAMPLES, ITERATIONS);
  }

  @Override
  public Layer create(Settings settings) {
    if (settings.get(SAMPLES) < settings.get(COMPONENTS)) {
      throw new IllegalArgumentException(
          "%d samples cannot give %d components; raise samples"
              .formatted(settings.get(SAMPLES), settings.get(COMPONENTS)));
    }
    return new Layer() {
      @Override
      public Learning learning() {
        return Learning.SAMPLE;
      }

      @Override
      public Map<String, Array> learn(Training training) {
        List<Patches.Patch> samples = sample(training, settings);
        Embedding embedding =
            Embedding.fit(
                training.engine(), samples, settings.get(DIMENSIONS), settings.get(POSITION));
        Mixture mixture =
            Mixture.learn(
                training,
                embedding.points(training.engine(), samples),
                settings.get(COMPONENTS),
                settings.get(ITERATIONS));
        return Map.of(
            "axes", embedding.axes(),
            "weights", mixture.weights(),
            "means", mixture.means(),
            "variances", mixture.variances());
      }

      @Override
      public Transform open(Map<String, Array> learned, Function<Op, Plan> planner) {
        Embedding embedding = new Embedding(Learned.array(learned, "axes"), settings.get(POSITION));
        Mixture mixture =
            new Mixture(
                Learned.array(learned, "weights"),
                Learned.array(learned, "means"),
                Learned.array(learned, "variances"));
        return new FisherVector(
            embedding,
            embedding.projection(planner),
            mixture,
            planner.apply(mixture.logDensities(settings.get(TEMPERATURE))),
            settings.get(LENGTH));
      }
    };
  }

  private static List<Patches.Patch> sample(Training training, Settings settings) {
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
    Patches.Request request = new Patches.Request(parts, Window.POINT, settings.get(SAMPLES));
    List<Patches.Patch> samples = Patches.cut(training, List.of(request)).get(0);
    if (samples.isEmpty()) {
      throw new IllegalArgumentException(
          "the images are blank, or too small for any descriptor; raise input.size or input.minimum");
    }
    return samples;
  }
}
