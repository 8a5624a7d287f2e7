package dev.ventral.internal.cuda.op;

import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.Gather;
import dev.ventral.engine.op.GatherAt;
import dev.ventral.internal.cuda.device.Buffer;
import dev.ventral.internal.cuda.device.Grid;
import dev.ventral.internal.kernels.CudaKernel;

/** Copies out conditioned windows of dense maps, whose table is on the device. */
final class Gathering {
  private final OpContext context;
  private final Conditioning conditioning;
  private final Maps maps;
  private final Buffer table;

  Gathering(OpContext context, Maps maps, Conditioning conditioning) {
    this.context = context;
    this.conditioning = conditioning;
    this.maps = maps;
    this.table = maps.upload(context);
  }

  static Operation.Dense all(Gather op) {
    return (context, inputs, output) -> {
      DenseBatch input = inputs.get(0);
      new Gathering(context, Maps.of(input, input::address, op.window()), op.conditioning())
          .fill(output);
    };
  }

  static Operation.Dense chosen(GatherAt op) {
    return (context, inputs, output) -> {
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
      new Gathering(context, maps, op.conditioning()).fill(output);
    };
  }

  /** Gathers a run of windows of one length. Either target may be {@link Buffer#NONE}. */
  void gather(int first, int count, int length, Buffer rows, Buffer norms) {
    context.launch(
        CudaKernel.GATHER,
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
