package dev.ventral.internal.host;

import dev.ventral.engine.HostArray;
import dev.ventral.engine.Shape;
import java.util.List;

/** One prepared operation of a host engine. Thread-safe. */
@FunctionalInterface
public interface HostKernel {
  /**
   * Computes one item's outputs, which have the given shapes, from inputs known to suit. It neither
   * keeps nor returns an input, whose memory may be used again.
   */
  List<? extends HostArray> run(List<HostArray> inputs, List<Shape> outputs);

  /** Returns the memory that preparing this kernel took. */
  default long bytes() {
    return 0;
  }
}
