package dev.ventral.internal.cuda.op;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.engine.op.FilterBank;
import dev.ventral.internal.cuda.device.Buffer;
import dev.ventral.internal.cuda.device.Grid;
import dev.ventral.internal.kernels.CudaKernel;
import java.util.ArrayList;
import java.util.List;

/** Patch-normalised filter banks, one launch a scale. The sizes are those of {@code gabor.cu}. */
final class Filtering implements Operation {
  private static final int GROUP = 4;
  private static final int STRIP = 8;
  private static final int THREADS = 128;

  private record Scale(Buffer filters, int count, int side) {
    long tasks(Shape image) {
      long strips = Grid.pieces(Math.max(0, image.extent(0) - side), STRIP);
      return strips * Math.max(0, image.extent(1) - side) * Grid.pieces(count, GROUP);
    }
  }

  private final List<Scale> scales;
  private final float floor;

  Filtering(FilterBank op, OpContext context) {
    this.floor = op.floor();
    this.scales =
        op.scales().stream()
            .map(
                filters ->
                    new Scale(
                        context.upload(interleave(filters)),
                        filters.shape().extent(0),
                        filters.shape().columns()))
            .toList();
  }

  @Override
  public List<Batch> run(OpContext context, List<Batch> inputs, List<List<Shape>> shapes) {
    DenseBatch images = inputs.get(0).dense(context);
    OpContext.counted(images.most(Shape::size), "pixels");
    List<Batch> outputs = new ArrayList<>();
    for (Scale scale : scales) {
      DenseBatch responses = DenseBatch.zeros(context, shapes.get(outputs.size()));
      StructArray items =
          StructArray.of(
              images.items(),
              item ->
                  new long[] {
                    images.address(item),
                    images.shape(item).extent(0),
                    images.shape(item).extent(1),
                    responses.address(item)
                  });
      Grid grid = context.striding(Grid.ofThreads(images.most(scale::tasks), THREADS));
      context.launchEach(
          CudaKernel.GABOR, items, grid, scale.filters(), scale.count(), scale.side(), floor);
      outputs.add(responses);
    }
    return outputs;
  }

  /** Turns {@code [filter, y, x]} into {@code [group, x, y, filter in group]}. */
  private static float[] interleave(Array filters) {
    int count = filters.shape().extent(0);
    int side = filters.shape().columns();
    float[] packed = new float[(int) Grid.pieces(count, GROUP) * GROUP * side * side];
    for (int filter = 0; filter < count; filter++) {
      for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
          packed[((filter / GROUP * side + x) * side + y) * GROUP + filter % GROUP] =
              filters.get(filter * side + y, x);
        }
      }
    }
    return packed;
  }
}
