package dev.ventral.internal.cpu.coding;

import static dev.ventral.internal.cpu.core.Simd.FLOATS;
import static dev.ventral.internal.cpu.core.Simd.LANES;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static jdk.incubator.vector.VectorOperators.GT;

import dev.ventral.engine.op.Omp;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorMask;

/** The fits of as many signals as a vector has lanes. */
final class VectorFit extends Fit {
  /** Each candidate's squared distance from the span of the atoms before it. */
  private final float[] distances = new float[LANES];

  private VectorFit(Omp op) {
    super(op, LANES);
  }

  static Fit create(Omp op) {
    return new VectorFit(op);
  }

  @Override
  void extend(int step) {
    int row = rowOfFactor(step);
    int slot = step * LANES;
    broadcast(FLOATS, 1f).intoArray(distances, 0);
    for (int i = 0; i < step; i++) {
      solveForward(step, i);
    }
    decide(row + slot, slot);
    System.arraycopy(z, 0, x, 0, slot + LANES);
    for (int i = step; i >= 0; i--) {
      solveBackward(rowOfFactor(i), i * LANES);
    }
  }

  /** Finishes an entry of the new row of L, and takes its part out of all that follows. */
  private void solveForward(int step, int entry) {
    int row = rowOfFactor(step);
    int slot = step * LANES;
    int i = entry * LANES;
    int above = rowOfFactor(entry) + i;
    FloatVector w = fromArray(FLOATS, factor, row + i).mul(fromArray(FLOATS, factor, above));
    w.intoArray(factor, row + i);
    FloatVector minus = w.neg();
    for (int j = i + LANES; j < slot; j += lanes) {
      above += j;
      minus
          .fma(fromArray(FLOATS, factor, above), fromArray(FLOATS, factor, row + j))
          .intoArray(factor, row + j);
    }
    minus.fma(w, fromArray(FLOATS, distances, 0)).intoArray(distances, 0);
    minus.fma(fromArray(FLOATS, z, i), fromArray(FLOATS, z, slot)).intoArray(z, slot);
  }

  private void decide(int diagonal, int slot) {
    FloatVector distance = fromArray(FLOATS, distances, 0);
    FloatVector correlation = fromArray(FLOATS, z, slot);
    FloatVector threshold = fromArray(FLOATS, thresholds, 0);
    FloatVector share = fromArray(FLOATS, shares, 0);
    VectorMask<Float> taken =
        correlation
            .abs()
            .compare(GT, threshold)
            .and(distance.compare(GT, broadcast(FLOATS, Omp.DEPENDENT)))
            .and(share.compare(GT, fromArray(FLOATS, enough, 0)));
    FloatVector zero = FloatVector.zero(FLOATS);
    FloatVector reciprocal = broadcast(FLOATS, 1f).div(distance.sqrt());
    FloatVector projection = correlation.mul(reciprocal);
    FloatVector explained = projection.div(fromArray(FLOATS, norms, 0));
    zero.blend(reciprocal, taken).intoArray(factor, diagonal);
    zero.blend(projection, taken).intoArray(z, slot);
    share.blend(explained.neg().fma(explained, share), taken).intoArray(shares, 0);
    broadcast(FLOATS, STOPPED).blend(threshold, taken).intoArray(thresholds, 0);
  }

  /** Finishes coefficient {@code i}, and takes its part out of those before it. */
  private void solveBackward(int row, int i) {
    FloatVector weight = fromArray(FLOATS, x, i).mul(fromArray(FLOATS, factor, row + i));
    weight.intoArray(x, i);
    FloatVector minus = weight.neg();
    for (int j = 0; j < i; j += lanes) {
      minus.fma(fromArray(FLOATS, factor, row + j), fromArray(FLOATS, x, j)).intoArray(x, j);
    }
  }
}
