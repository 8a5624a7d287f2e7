package dev.ventral.internal.cuda.op;

import dev.ventral.engine.Shape;
import dev.ventral.internal.cuda.device.Grid;
import dev.ventral.internal.kernels.Kernel;
import java.util.List;

/** Cuts each input into as many rows as the output has, and puts them side by side. */
final class Joining implements Operation.Dense {
  @Override
  public void fill(Work work, List<DenseBatch> inputs, DenseBatch output) {
    if (inputs.size() == 1) {
      work.lane()
          .copy(
              inputs.get(0).values().address(),
              output.values().address(),
              output.size() * Float.BYTES);
      return;
    }
    Table pieces = new Table();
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
    work.launchEach(Kernel.JOIN, pieces, work.striding(Grid.ofThreads(largest)));
  }
}
