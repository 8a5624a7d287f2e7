package dev.ventral.internal.cuda.op;

import dev.ventral.engine.Shape;
import dev.ventral.internal.cuda.device.Grid;
import dev.ventral.internal.kernels.CudaKernel;
import java.util.List;

/** Cuts each input into as many rows as the output has, and puts them side by side. */
final class Joining implements Operation.Dense {
  @Override
  public void fill(OpContext context, List<DenseBatch> inputs, DenseBatch output) {
    if (inputs.size() == 1) {
      context.stream()
          .copy(
              inputs.get(0).values().address(),
              output.values().address(),
              output.size() * Float.BYTES);
      return;
    }
    StructArray pieces = new StructArray();
    long largest = 0;
    for (int item = 0; item < output.items(); item++) {
      Shape joined = output.shape(item);
      long target = output.address(item);
      for (DenseBatch input : inputs) {
        long size = input.shape(item).size();
        if (size > 0) {
          long columns = size / joined.rows();
          pieces.add(input.address(item), size, columns, target, joined.columns());
          target += columns * Float.BYTES;
          largest = Math.max(largest, size);
        }
      }
    }
    context.launchEach(CudaKernel.JOIN, pieces, context.striding(Grid.ofThreads(largest)));
  }
}
