package dev.ventral.internal.hmp;

import dev.ventral.engine.op.Omp;
import dev.ventral.layer.Layer;
import dev.ventral.layer.LayerType;
import dev.ventral.layer.Setting;
import dev.ventral.layer.Settings;
import java.util.List;

/** The layer type {@code omp}: sparse codes of every window, over a learned dictionary. */
public final class OmpType implements LayerType {
  static final Setting<Integer> WINDOW =
      Setting.integer("window", 5, 1, 128, "side of a window, in pixels or cells");
  static final Setting<Integer> STRIDE =
      Setting.integer("stride", 1, 1, 128, "step between windows");
  static final Setting<Integer> ATOMS =
      Setting.integer("atoms", 75, 1, 16_384, "atoms in the dictionary");
  static final Setting<Integer> SPARSITY =
      Setting.integer("sparsity", 5, 1, Omp.MAX_SPARSITY, "most atoms in one code");
  static final Setting<String> NORMALIZER =
      Setting.choice(
          "normalizer",
          List.of("patch", "floored", "soft"),
          "patch subtracts the mean and divides by the root of the length; floored divides by max(norm, epsilon); soft, as published, by sqrt(norm^2 + epsilon)");
  static final Setting<Double> EPSILON =
      Setting.number("epsilon", 0.1, 1e-6, 100, "constant of the floored and soft normalizers");
  static final Setting<Integer> SAMPLES =
      Setting.integer("samples", 48_000, 1, 100_000_000, "windows that the dictionary learns from");
  static final Setting<Integer> ITERATIONS =
      Setting.integer("iterations", 15, 1, 100_000, "iterations of dictionary learning");
  static final Setting<Double> INCOHERENCE =
      Setting.number("incoherence", 0.1, 0, 100, "weight of mutual coherence; 0 gives plain KSVD");

  static final Setting<Integer> EXAMPLES =
      Setting.integer(
          "examples",
          6,
          0,
          32,
          "patches that a report on some images draws for each atom of an upper layer");

  @Override
  public String name() {
    return "omp";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(
        WINDOW,
        STRIDE,
        ATOMS,
        SPARSITY,
        NORMALIZER,
        EPSILON,
        SAMPLES,
        ITERATIONS,
        INCOHERENCE,
        EXAMPLES);
  }

  @Override
  public Layer create(Settings settings) {
    if (settings.get(SPARSITY) > settings.get(ATOMS)) {
      throw new IllegalArgumentException(
          "sparsity %d does not fit %d atoms; choose 1 to %2$d"
              .formatted(settings.get(SPARSITY), settings.get(ATOMS)));
    }
    return new OmpLayer(settings);
  }
}
