package dev.ventral.internal.cpu.hmax;

import static dev.ventral.engine.op.DenseSift.BINS;
import static dev.ventral.engine.op.DenseSift.CELLS;
import static dev.ventral.internal.cpu.core.Simd.EXACT;
import static dev.ventral.internal.cpu.core.Simd.FLOATS;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;

import dev.ventral.engine.op.DenseSift;
import dev.ventral.internal.cpu.core.Arithmetic;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorShuffle;

/**
 * Makes a SIFT descriptor with one vector of at least 8 lanes for each cell. Further lanes hold
 * whatever follows the cell, which is ignored or overwritten.
 */
final class VectorDescriptors extends PlainDescriptors {

  private static final VectorShuffle<Float> FOUR_ON = VectorShuffle.iota(FLOATS, 4, 1, true);
  private static final VectorShuffle<Float> TWO_ON = VectorShuffle.iota(FLOATS, 2, 1, true);

  /** Outside these norms, squares may underflow or overflow in float32. */
  private static final double LEAST_NORM = 1e-12;

  private static final double MOST_NORM = 1e18;

  private VectorDescriptors(Arithmetic arithmetic, DenseSift op) {
    super(arithmetic, op);
  }

  static PlainDescriptors load(Arithmetic arithmetic, DenseSift op) {
    return new VectorDescriptors(arithmetic, op);
  }

  @Override
  void write(float[] cells, int from, int stride, float[] out, int at) {
    double norm = Math.sqrt(clippedSquares(cells, from, stride, Float.POSITIVE_INFINITY));
    if (!(norm > Math.max(flatNorm, LEAST_NORM) && norm < MOST_NORM)) {
      super.write(cells, from, stride, out, at);
      return;
    }
    float clip = (float) (DenseSift.CLIP * norm);
    float scale = (float) (1 / Math.sqrt(clippedSquares(cells, from, stride, clip)));
    FloatVector clips = broadcast(FLOATS, clip);
    FloatVector scales = broadcast(FLOATS, scale);
    int last = CELLS * CELLS - 1;
    for (int cell = 0; cell < last; cell++) {
      FloatVector bins = fromArray(FLOATS, cells, from + cell * stride);
      EXACT.cast(bins.blend(clips, clips.lt(bins)).mul(scales)).intoArray(out, at + cell * BINS);
    }
    for (int bin = 0; bin < BINS; bin++) {
      out[at + last * BINS + bin] = Math.min(cells[from + last * stride + bin], clip) * scale;
    }
  }

  private static float clippedSquares(float[] cells, int from, int stride, float clip) {
    FloatVector clips = broadcast(FLOATS, clip);
    FloatVector sums = FloatVector.zero(FLOATS);
    for (int cell = 0; cell < CELLS * CELLS; cell++) {
      FloatVector bins = fromArray(FLOATS, cells, from + cell * stride);
      FloatVector clipped = bins.blend(clips, clips.lt(bins));
      sums = clipped.fma(clipped, sums);
    }
    FloatVector halves = sums.add(sums.rearrange(FOUR_ON));
    FloatVector quarters = halves.add(halves.rearrange(TWO_ON));
    return quarters.lane(0) + quarters.lane(1);
  }
}
