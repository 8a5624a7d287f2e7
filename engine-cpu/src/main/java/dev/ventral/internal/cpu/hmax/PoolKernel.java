package dev.ventral.internal.cpu.hmax;

import dev.ventral.engine.Array;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Shape;
import dev.ventral.engine.op.Pool;
import dev.ventral.engine.op.Reduction;
import dev.ventral.engine.op.Window;
import dev.ventral.internal.cpu.core.CpuResources;
import dev.ventral.internal.cpu.core.Rows;
import dev.ventral.internal.cpu.core.Sizes;
import dev.ventral.internal.host.HostKernel;
import java.util.Arrays;
import java.util.List;

/** Sliding pooling, first down whole rows and then along them, so that every run is long. */
final class PoolKernel implements HostKernel {
  private final CpuResources cpu;
  private final PlainLoops loops;
  private final Window window;
  private final Reduction reduction;
  private final float identity;

  PoolKernel(CpuResources cpu, PlainLoops loops, Pool op) {
    this.cpu = cpu;
    this.loops = loops;
    window = op.window();
    reduction = op.reduction();
    identity =
        switch (reduction) {
          case SUM -> 0;
          case MAX -> Float.NEGATIVE_INFINITY;
          case MIN -> Float.POSITIVE_INFINITY;
        };
  }

  @Override
  public List<Array> run(List<HostArray> inputs, List<Shape> outputs) {
    List<Array> maps = inputs.stream().map(HostArray::dense).toList();
    Array pooled = Array.zeros(outputs.get(0));
    if (pooled.shape().size() > 0) {
      int rowLength = maps.get(0).shape().extent(1) * pooled.shape().columns();
      cpu.workers()
          .forRows(pooled.shape().extent(0), rowLength, (from, to) -> pool(maps, pooled, from, to));
    }
    return List.of(pooled);
  }

  private void pool(List<Array> maps, Array pooled, int from, int to) {
    Shape shape = maps.get(0).shape();
    int channels = shape.columns();
    int rowLength = shape.extent(1) * channels;
    int across = pooled.shape().extent(1);
    int lanes = cpu.arithmetic().lanes();
    float[] along =
        new float[Sizes.roundUp(((across - 1) * window.stride() + 1) * channels, lanes)];
    float[] down = new float[rowLength + 2 * window.side() * channels + lanes];
    for (int row = from; row < to; row++) {
      int top = row * window.stride() - window.padBefore();
      Arrays.fill(down, identity);
      for (Array map : maps) {
        for (int y = Math.max(top, 0); y < Math.min(top + window.side(), shape.extent(0)); y++) {
          loops.combine(
              reduction, map.data(), y * rowLength, down, window.padBefore() * channels, rowLength);
        }
      }
      System.arraycopy(down, 0, along, 0, along.length);
      for (int dx = 1; dx < window.side(); dx++) {
        loops.combine(reduction, down, dx * channels, along, 0, along.length);
      }
      new Rows(along, 0, window.stride() * channels)
          .copyTo(Rows.of(pooled).from(row * across, 0), across, channels);
    }
  }
}
