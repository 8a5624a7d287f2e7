package dev.ventral.internal.fisher;

import dev.ventral.layer.Layer;
import dev.ventral.layer.LayerType;
import dev.ventral.layer.Setting;
import dev.ventral.layer.Settings;
import java.util.List;

/** The layer type {@code fisher}: one Fisher vector of all the descriptors in its input's maps. */
public final class FisherType implements LayerType {
  static final Setting<Integer> COMPONENTS =
      Setting.integer("components", 256, 1, 16_384, "Gaussians in the mixture");
  static final Setting<Integer> DIMENSIONS =
      Setting.integer("dimensions", 64, 1, 1024, "principal components kept of each descriptor");
  static final Setting<Double> POSITION =
      Setting.number("position", 2, 0, 100, "how much a descriptor's place counts; 0 ignores it");
  static final Setting<Double> TEMPERATURE =
      Setting.number("temperature", 2.5, 0.1, 100, "above 1, more Gaussians share a descriptor");
  static final Setting<Double> LENGTH =
      Setting.number("length", 1, 1e-3, 1e3, "the vector's length: its weight beside other paths");
  static final Setting<Integer> SAMPLES =
      Setting.integer("samples", 150_000, 1, 2_000_000, "descriptors that the mixture learns from");
  static final Setting<Integer> ITERATIONS =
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
    return new FisherLayer(settings);
  }
}
