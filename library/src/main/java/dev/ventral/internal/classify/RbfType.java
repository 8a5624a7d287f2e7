package dev.ventral.internal.classify;

import dev.ventral.layer.Layer;
import dev.ventral.layer.Setting;
import dev.ventral.layer.Settings;
import java.util.List;

/**
 * The layer type {@code rbf}: a one-versus-rest SVM on exp(−‖x − y‖² / 4 length) of the
 * standardised features.
 */
public final class RbfType extends ClassifierType {
  @Override
  public String name() {
    return "rbf";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(KernelLayer.C);
  }

  @Override
  public Layer create(Settings settings) {
    return new KernelLayer(KernelMachine.RBF, settings.get(KernelLayer.C));
  }

  /** Version 1 is LIBSVM's one-versus-one, for which its cost was chosen. */
  @Override
  public Layer createOlder(int version, Settings settings) {
    return new KernelLayer(KernelMachine.RBF_PAIRS, settings.get(KernelLayer.C));
  }
}
