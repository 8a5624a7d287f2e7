package dev.ventral.internal.cuda.op;

import dev.ventral.engine.Shape;
import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.GatherAt;
import dev.ventral.internal.cuda.device.Grid;
import dev.ventral.internal.kernels.CudaKernel;
import java.util.List;

/** Copies out chosen windows, as sparse rows if the maps are sparse and nothing is centred. */
record SparseGathering(GatherAt op) implements Operation {
  @Override
  public List<Batch> run(OpContext context, List<Batch> inputs, List<List<Shape>> shapes) {
    Conditioning conditioning = op.conditioning();
    if (conditioning.centred() || !(inputs.get(0) instanceof SparseBatch input)) {
      return Gathering.chosen(op).run(context, inputs, shapes);
    }
    DenseBatch positions = inputs.get(1).dense(context);
    Maps maps = new Maps(op.window());
    for (int item = 0; item < input.items(); item++) {
      maps.add(
          input.spans(item),
          input.shape(item),
          positions.address(item),
          positions.shape(item).rows());
    }
    int room = op.window().side() * op.window().side() * input.widest();
    SparseBatch rows = SparseBatch.withRoom(context, shapes.get(0), item -> room);
    context.launch(
        CudaKernel.GATHER_SPARSE,
        Grid.ofWarps(maps.windows()),
        maps.upload(context),
        maps.count(),
        input.entries(),
        maps.windows(),
        Codes.of(conditioning.divisor()),
        conditioning.constant(),
        room,
        rows.spans(0),
        rows.entries());
    return List.of(rows);
  }
}
