package dev.ventral.internal.classify;

import dev.ventral.layer.Layer;
import dev.ventral.layer.Setting;
import dev.ventral.layer.Settings;
import java.util.List;

/** The layer type {@code linear}: a linear support vector machine. */
public final class LinearType extends ClassifierType {
  private static final Setting<String> SOLVER =
      Setting.choice(
          "solver",
          List.of("squared-hinge", "least-squares", "libsvm"),
          "squared-hinge and least-squares are one-versus-rest; libsvm is one-versus-one on standardised features");

  /** The cost of a margin error. */
  public static final Setting<Double> C =
      Setting.number("c", 10, 1e-6, 1e6, "cost of a margin error");

  private static final Setting<Double> BIAS =
      Setting.number(
          "bias", 0, 0, 1e3, "a constant feature that gives one-versus-rest an offset; 0 for none");

  private static final Setting<Boolean> STANDARDIZE =
      Setting.flag(
          "standardize",
          false,
          "give each feature a mean of 0 and a variance of 1 / length for one-versus-rest; use it with a bias");

  @Override
  public String name() {
    return "linear";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(SOLVER, C, BIAS, STANDARDIZE);
  }

  @Override
  public Layer create(Settings settings) {
    if (settings.get(SOLVER).equals("libsvm")) {
      return new KernelLayer(KernelMachine.LINEAR_PAIRS, settings.get(C));
    }
    return new LinearLayer(
        new Loss(settings.get(C), settings.get(SOLVER).equals("squared-hinge")),
        settings.get(BIAS).floatValue(),
        settings.get(STANDARDIZE));
  }
}
