package dev.ventral.layer;

import dev.ventral.engine.Scope;
import java.util.List;

/** A layer's work on a batch of images. Called from several threads at once. */
@FunctionalInterface
public interface Transform {
  /**
   * Returns the layer's output, given that of each of its inputs. Every tensor has one item for
   * each image, and other layers may share the inputs, so leave them open.
   */
  Parts apply(Scope scope, List<Parts> inputs);
}
