package dev.ventral.internal.classify;

import dev.ventral.layer.Layer;
import dev.ventral.layer.Setting;
import dev.ventral.layer.Settings;
import java.util.List;

/**
 * The layer type {@code mkl}: multiple kernel learning, with three kernels on each part of the
 * standardised features.
 */
public final class MklType extends ClassifierType {
  @Override
  public String name() {
    return "mkl";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(KernelLayer.C);
  }

  @Override
  public Layer create(Settings settings) {
    return new KernelLayer(KernelMachine.MKL, settings.get(KernelLayer.C));
  }
}
