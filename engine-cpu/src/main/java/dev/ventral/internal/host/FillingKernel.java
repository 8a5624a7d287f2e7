package dev.ventral.internal.host;

import dev.ventral.engine.Array;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Shape;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * A kernel on dense inputs with one dense output, which can be used memory.
 *
 * @param filler overwrites every value of an output that is not empty
 */
public record FillingKernel(BiConsumer<List<Array>, Array> filler) implements HostKernel {
  @Override
  public List<Array> run(List<HostArray> inputs, List<Shape> outputs) {
    return List.of(fill(inputs, Array.zeros(outputs.get(0))));
  }

  /** Overwrites the output, and returns it. */
  Array fill(List<HostArray> inputs, Array output) {
    if (output.data().length > 0) {
      filler.accept(inputs.stream().map(HostArray::dense).toList(), output);
    }
    return output;
  }
}
