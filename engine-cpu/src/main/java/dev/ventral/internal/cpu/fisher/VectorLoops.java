package dev.ventral.internal.cpu.fisher;

import static dev.ventral.internal.cpu.core.Simd.EXACT;
import static dev.ventral.internal.cpu.core.Simd.FLOATS;
import static dev.ventral.internal.cpu.core.Simd.LANES;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;

/**
 * The inner loops of mixtures in the Vector API. They compare and blend, because on x86 {@code max}
 * takes six instructions to order NaN and the two zeros.
 */
final class VectorLoops extends PlainLoops {
  private VectorLoops() {}

  static PlainLoops load() {
    return new VectorLoops();
  }

  @Override
  float largest(float[] x, int at, int length) {
    int whole = FLOATS.loopBound(length);
    FloatVector largest = broadcast(FLOATS, super.largest(x, at + whole, length - whole));
    for (int i = at; i < at + whole; i += LANES) {
      FloatVector values = fromArray(FLOATS, x, i);
      largest = largest.blend(values, largest.lt(values));
    }
    return largest.reduceLanes(VectorOperators.MAX);
  }

  @Override
  void shiftAndFloor(float[] x, int at, int length, float shift, float floor) {
    int whole = FLOATS.loopBound(length);
    FloatVector shifts = broadcast(FLOATS, shift);
    FloatVector floors = broadcast(FLOATS, floor);
    for (int i = at; i < at + whole; i += LANES) {
      FloatVector shifted = fromArray(FLOATS, x, i).add(shifts);
      EXACT.cast(shifted.blend(floors, shifted.lt(floors))).intoArray(x, i);
    }
    super.shiftAndFloor(x, at + whole, length - whole, shift, floor);
  }

  @Override
  void signedRoots(float[] x, int xAt, float[] y, int yAt, int length) {
    int whole = FLOATS.loopBound(length);
    FloatVector zeros = FloatVector.zero(FLOATS);
    for (int i = 0; i < whole; i += LANES) {
      FloatVector values = fromArray(FLOATS, x, xAt + i);
      FloatVector roots = values.abs().sqrt();
      EXACT.cast(roots.blend(roots.neg(), values.lt(zeros))).intoArray(y, yAt + i);
    }
    super.signedRoots(x, xAt + whole, y, yAt + whole, length - whole);
  }
}
