package dev.ventral.internal.cuda.op;

import dev.ventral.engine.Shape;
import dev.ventral.engine.op.DenseSift;
import dev.ventral.internal.cuda.device.Buffer;
import dev.ventral.internal.cuda.device.Grid;
import dev.ventral.internal.kernels.CudaKernel;
import java.util.List;

/** Dense SIFT. */
final class Sift implements Operation.Dense {
  private final DenseSift op;
  private final Buffer taps;
  private final int tapCount;
  private final Buffer weights;

  Sift(DenseSift op, OpContext context) {
    float[] smoothing = op.smoothing();
    float[] cellWeights = new float[DenseSift.CELLS * op.side()];
    for (int i = 0; i < cellWeights.length; i++) {
      cellWeights[i] = (float) op.cellWeight(i / op.side(), i % op.side());
    }
    this.op = op;
    this.taps = context.upload(smoothing);
    this.tapCount = smoothing.length;
    this.weights = context.upload(cellWeights);
  }

  @Override
  public void fill(OpContext context, List<DenseBatch> inputs, DenseBatch descriptors) {
    DenseBatch images = inputs.get(0);
    StructArray items =
        StructArray.of(
            images.items(),
            item -> {
              Shape image = images.shape(item);
              Shape grid = descriptors.shape(item);
              return new long[] {
                images.start(item),
                image.extent(0),
                image.extent(1),
                descriptors.address(item),
                grid.rows(),
                grid.extent(1)
              };
            });
    Grid pixels = context.striding(Grid.ofThreads(images.most(Shape::size)));

    Buffer smoothed = images.values();
    if (tapCount > 1) {
      Buffer smoothedAcross = context.words(images.size());
      smoothed = context.words(images.size());
      context.launchEach(
          CudaKernel.SIFT_SMOOTH,
          items,
          pixels,
          images.values(),
          taps,
          tapCount,
          false,
          smoothedAcross);
      context.launchEach(
          CudaKernel.SIFT_SMOOTH, items, pixels, smoothedAcross, taps, tapCount, true, smoothed);
    }
    Buffer votes = context.words(images.size() * DenseSift.BINS);
    context.launchEach(CudaKernel.SIFT_VOTES, items, pixels, smoothed, votes);
    context.launchEach(
        CudaKernel.SIFT,
        items,
        context.striding(Grid.ofWarps(descriptors.most(Shape::rows))),
        votes,
        weights,
        op.side(),
        op.stride(),
        (float) op.flatNorm(),
        DenseSift.CLIP);
  }
}
