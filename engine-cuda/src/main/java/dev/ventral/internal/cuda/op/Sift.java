package dev.ventral.internal.cuda.op;

import dev.ventral.engine.Shape;
import dev.ventral.engine.op.DenseSift;
import dev.ventral.internal.cuda.device.Buffer;
import dev.ventral.internal.cuda.device.Grid;
import dev.ventral.internal.kernels.Kernel;
import java.util.List;

/** Dense SIFT. */
final class Sift implements Operation.Dense {
  private final DenseSift op;
  private final Buffer taps;
  private final int tapCount;
  private final Buffer weights;

  Sift(DenseSift op, Work work) {
    float[] smoothing = op.smoothing();
    float[] cellWeights = new float[DenseSift.CELLS * op.side()];
    for (int i = 0; i < cellWeights.length; i++) {
      cellWeights[i] = (float) op.cellWeight(i / op.side(), i % op.side());
    }
    this.op = op;
    this.taps = work.upload(smoothing);
    this.tapCount = smoothing.length;
    this.weights = work.upload(cellWeights);
  }

  @Override
  public void fill(Work work, List<DenseBatch> inputs, DenseBatch descriptors) {
    DenseBatch images = inputs.get(0);
    Table items =
        Table.of(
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
    Grid pixels = work.striding(Grid.ofThreads(images.most(Shape::size)));

    Buffer smoothed = images.values();
    if (tapCount > 1) {
      Buffer smoothedAcross = work.words(images.size());
      smoothed = work.words(images.size());
      work.launchEach(
          Kernel.SIFT_SMOOTH,
          items,
          pixels,
          images.values(),
          taps,
          tapCount,
          false,
          smoothedAcross);
      work.launchEach(
          Kernel.SIFT_SMOOTH, items, pixels, smoothedAcross, taps, tapCount, true, smoothed);
    }
    Buffer votes = work.words(images.size() * DenseSift.BINS);
    work.launchEach(Kernel.SIFT_VOTES, items, pixels, smoothed, votes);
    work.launchEach(
        Kernel.SIFT,
        items,
        work.striding(Grid.ofWarps(descriptors.most(Shape::rows))),
        votes,
        weights,
        op.side(),
        op.stride(),
        (float) op.flatNorm(),
        DenseSift.CLIP);
  }
}
