package dev.ventral.internal.cuda.op;

import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.Gather;
import dev.ventral.engine.op.GatherAt;
import dev.ventral.internal.cuda.device.Buffer;
import dev.ventral.internal.cuda.device.Grid;
import dev.ventral.internal.kernels.Kernel;

/** Copies out conditioned windows of dense maps, whose table is on the device. */
final class Gathering {
  private final Work work;
  private final Conditioning conditioning;
  private final Maps maps;
  private final Buffer table;

  Gathering(Work work, Maps maps, Conditioning conditioning) {
    this.work = work;
    this.conditioning = conditioning;
    this.maps = maps;
    this.table = maps.upload(work);
  }

  static Operation.Dense all(Gather op) {
    return (work, inputs, output) -> {
      DenseBatch input = inputs.get(0);
      new Gathering(work, Maps.of(input, input::address, op.window()), op.conditioning())
          .fill(output);
    };
  }

  static Operation.Dense chosen(GatherAt op) {
    return (work, inputs, output) -> {
      DenseBatch input = inputs.get(0);
      DenseBatch positions = inputs.get(1);
      Maps maps = new Maps(op.window());
      for (int item = 0; item < input.items(); item++) {
        maps.add(
            input.address(item),
            input.shape(item),
            positions.address(item),
            positions.shape(item).rows());
      }
      new Gathering(work, maps, op.conditioning()).fill(output);
    };
  }

  /** Gathers a run of windows of one length. Either target may be {@link Buffer#NONE}. */
  void gather(int first, int count, int length, Buffer rows, Buffer norms) {
    work.launch(
        Kernel.GATHER,
        Grid.ofWarps(count),
        table,
        maps.count(),
        first,
        count,
        conditioning.centred(),
        Codes.of(conditioning.divisor()),
        conditioning.constant(),
        rows,
        (long) first * length,
        norms);
  }

  private void fill(DenseBatch output) {
    gather(0, maps.windows(), 0, output.values(), Buffer.NONE);
  }
}
