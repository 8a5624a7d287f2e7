package dev.ventral.internal.cuda.op;

import dev.ventral.engine.op.Nearest;
import dev.ventral.internal.cuda.device.Buffer;
import dev.ventral.internal.cuda.device.Grid;
import dev.ventral.internal.cuda.device.TiledBlas;
import dev.ventral.internal.kernels.CudaKernel;
import java.util.List;

/** Each prototype's least distance to any window. */
final class Matching implements Operation.Dense {
  private final Nearest op;
  private final Buffer prototypes;

  Matching(Nearest op, OpContext context) {
    this.op = op;
    this.prototypes = context.upload(op.prototypes().data());
  }

  @Override
  public void fill(OpContext context, List<DenseBatch> inputs, DenseBatch distances) {
    Maps maps = new Maps(op.window());
    int[] firstWindows = new int[distances.items() + 1];
    int mostWindows = 0;
    for (int item = 0; item < distances.items(); item++) {
      for (DenseBatch input : inputs) {
        maps.add(input.address(item), input.shape(item));
      }
      firstWindows[item + 1] = maps.windows();
      mostWindows = Math.max(mostWindows, maps.windows() - firstWindows[item]);
    }
    long table = maps.upload(context).address();
    StructArray items =
        StructArray.of(
            distances.items(),
            item ->
                new long[] {
                  table + (long) item * inputs.size() * Maps.RECORD_BYTES,
                  inputs.size(),
                  firstWindows[item],
                  firstWindows[item + 1]
                });

    int count = op.prototypes().shape().rows();
    int length = op.prototypes().shape().columns();
    boolean euclidean = op.metric() == Nearest.Metric.EUCLIDEAN;
    Buffer matches = context.words(2 * distances.size());
    context.stream().fill(matches.address(), ~0, 2 * distances.size());
    context.launchEach(
        CudaKernel.NEAREST,
        items,
        TiledBlas.tiles(mostWindows, count),
        prototypes,
        count,
        length,
        euclidean,
        matches);
    context.launchEach(
        CudaKernel.NEAREST_DISTANCE,
        items,
        context.striding(Grid.ofWarps(count)),
        prototypes,
        count,
        length,
        euclidean,
        matches,
        distances.values());
  }
}
