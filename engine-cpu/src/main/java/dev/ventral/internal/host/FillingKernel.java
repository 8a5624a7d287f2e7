package dev.ventral.internal.host;

import dev.ventral.engine.Array;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Shape;
import java.util.List;

/** A kernel that writes every value of its one dense output, which can therefore be used memory. */
@FunctionalInterface
public interface FillingKernel extends HostKernel {
  /** Overwrites the output. */
  void fill(List<HostArray> inputs, Array output);

  @Override
  default List<Array> run(List<HostArray> inputs, List<Shape> outputs) {
    return List.of(filled(inputs, Array.zeros(outputs.get(0))));
  }

  /** Fills the output, unless it is empty, and returns it. */
  default Array filled(List<HostArray> inputs, Array output) {
    if (output.data().length > 0) {
      fill(inputs, output);
    }
    return output;
  }
}
