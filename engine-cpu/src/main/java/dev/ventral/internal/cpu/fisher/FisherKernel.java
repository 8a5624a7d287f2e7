package dev.ventral.internal.cpu.fisher;

import dev.ventral.engine.Array;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Shape;
import dev.ventral.engine.op.FisherVector;
import dev.ventral.engine.op.GaussianMixture;
import dev.ventral.internal.cpu.core.Arithmetic;
import dev.ventral.internal.cpu.core.CpuResources;
import dev.ventral.internal.cpu.core.Panels;
import dev.ventral.internal.cpu.core.Rows;
import dev.ventral.internal.host.HostKernel;
import java.util.List;

/** The Fisher vector, from the moments of points that are embedded a block at a time. */
final class FisherKernel implements HostKernel {
  /** A gap after each row of roots, which keeps the rows from falling in the same cache sets. */
  private static final int GAP = 16;

  private final CpuResources cpu;
  private final PlainLoops loops;
  private final FisherVector op;
  private final Panels axes;
  private final MomentsKernel moments;

  /** 1 / σ, laid out like the means. */
  private final float[] inverseDeviations;

  FisherKernel(CpuResources cpu, PlainLoops loops, FisherVector op) {
    this.cpu = cpu;
    this.loops = loops;
    this.op = op;
    axes = new Panels(cpu, op.axes());
    moments = new MomentsKernel(cpu, loops, op.mixture());
    float[] variances = op.mixture().variances().data();
    inverseDeviations = new float[variances.length];
    for (int at = 0; at < variances.length; at++) {
      inverseDeviations[at] = (float) (1 / Math.sqrt(variances[at]));
    }
  }

  @Override
  public List<Array> run(List<HostArray> inputs, List<Shape> outputs) {
    GaussianMixture mixture = op.mixture();
    Array vector = Array.zeros(outputs.get(0));
    Rows sums = Rows.scratch(cpu.buffers(), mixture.components(), mixture.powers());
    moments.sum(inputs, this::embed, sums);
    for (int component = 0; component < mixture.components(); component++) {
      pull(sums.data(), sums.start(component), component, vector.data());
    }
    cpu.buffers().give(sums.data());
    normaliseHalf(vector.data(), 0);
    normaliseHalf(vector.data(), inverseDeviations.length);
    return List.of(vector);
  }

  @Override
  public long bytes() {
    long packedAxes = (long) axes.columns() * op.axes().shape().columns();
    return moments.bytes() + Float.BYTES * (packedAxes + inverseDeviations.length);
  }

  private void embed(MomentsKernel.Block block, Rows points) {
    Shape map = block.input().shape();
    Rows descriptors = Rows.of(block.input()).from(block.first(), 0);
    Rows roots = Rows.scratch(cpu.buffers(), MomentsKernel.BLOCK, map.columns() + GAP);
    for (int row = 0; row < block.count(); row++) {
      loops.signedRoots(
          descriptors.data(),
          descriptors.start(row),
          roots.data(),
          roots.start(row),
          map.columns());
    }
    axes.multiply(roots, block.count(), points);
    cpu.buffers().give(roots.data());

    int down = map.extent(0);
    int across = map.extent(1);
    Rows places = points.from(0, op.axes().shape().rows());
    for (int row = 0; row < block.count(); row++) {
      int position = block.first() + row;
      int at = places.start(row);
      places.data()[at] = (float) (op.span() * FisherVector.place(position / across, down));
      places.data()[at + 1] = (float) (op.span() * FisherVector.place(position % across, across));
    }
  }

  /** Sets one Gaussian's values in both halves of the vector, from its moments. */
  private void pull(float[] sums, int sumsAt, int component, float[] vector) {
    int length = op.mixture().length();
    float[] means = op.mixture().means().data();
    float count = sums[sumsAt + 2 * length];
    for (int i = 0; i < length; i++) {
      int at = component * length + i;
      float sum = sums[sumsAt + i];
      float shift = sum - count * means[at];
      // Σ q (x − μ)² = Σ q x² − μ (Σ q x + Σ q (x − μ))
      float scatter = sums[sumsAt + length + i] - means[at] * (sum + shift);
      float scale = inverseDeviations[at];
      vector[at] = shift * scale;
      vector[means.length + at] = scatter * scale * scale - count;
    }
  }

  private void normaliseHalf(float[] vector, int start) {
    Arithmetic arithmetic = cpu.arithmetic();
    int size = inverseDeviations.length;
    int length = op.mixture().length();
    loops.signedRoots(vector, start, vector, start, size);
    double total = 0;
    for (int at = start; at < start + size; at += length) {
      double squares = arithmetic.squares(vector, at, length);
      double softened = squares + FisherVector.SOFTENING;
      arithmetic.shiftAndScale(vector, at, length, 0, (float) (1 / Math.sqrt(softened)));
      total += squares / softened;
    }
    if (total != 0) {
      arithmetic.shiftAndScale(
          vector, start, size, 0, (float) (op.length() / Math.sqrt(2 * total)));
    }
  }
}
