package dev.ventral.internal.cuda.op;

import dev.ventral.engine.Shape;
import dev.ventral.engine.op.FisherVector;
import dev.ventral.engine.op.GaussianMixture;
import dev.ventral.engine.op.MixtureMoments;
import dev.ventral.internal.cuda.device.Buffer;
import dev.ventral.internal.cuda.device.Grid;
import dev.ventral.internal.kernels.CudaKernel;
import java.util.Collections;
import java.util.List;

/** The Fisher vector, in a few launches a batch and one matrix product for each image or so. */
final class Fisher implements Operation.Dense {
  private static final int MAX_THREADS = 256;

  private final FisherVector op;
  private final MixtureSums sums;
  private final Buffer axes;
  private final Buffer means;
  private final Buffer variances;

  Fisher(FisherVector op, OpContext context) {
    this.op = op;
    sums = new MixtureSums(new MixtureMoments(op.mixture()), context);
    axes = context.upload(op.axes().data());
    means = context.upload(op.mixture().means().data());
    variances = context.upload(op.mixture().variances().data());
  }

  @Override
  public void fill(OpContext context, List<DenseBatch> inputs, DenseBatch vectors) {
    GaussianMixture mixture = op.mixture();
    Shape shape = Shape.of(mixture.components(), mixture.powers());
    DenseBatch moments = DenseBatch.allocate(context, Collections.nCopies(vectors.items(), shape));
    sums.sum(context, inputs, embedding(context), moments);
    context.launch(
        CudaKernel.FISHER_VECTOR,
        Grid.ofBlocks(
            2L * vectors.items(),
            Grid.blockOf((long) mixture.components() * Grid.WARP, MAX_THREADS)),
        moments.values(),
        means,
        variances,
        mixture.components(),
        mixture.length(),
        FisherVector.SOFTENING,
        (float) (op.length() / Math.sqrt(2)),
        vectors.values());
  }

  private MixtureSums.Embedding embedding(OpContext context) {
    return new MixtureSums.Embedding() {
      @Override
      public long[] describe(long input, long powers, Shape map) {
        return new long[] {input, powers, map.extent(0), map.extent(1)};
      }

      @Override
      public void embed(StructArray table, long mostRows) {
        int dimensions = op.axes().shape().rows();
        context.launchEach(
            CudaKernel.FISHER_POINTS,
            table,
            MixtureSums.tiles(mostRows, dimensions),
            axes,
            dimensions,
            op.axes().shape().columns(),
            (float) op.span(),
            sums.width());
      }
    };
  }
}
