package dev.ventral.internal.cpu.hmax;

import static dev.ventral.internal.cpu.core.Simd.EXACT;
import static dev.ventral.internal.cpu.core.Simd.FLOATS;
import static dev.ventral.internal.cpu.core.Simd.LANES;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;

import dev.ventral.internal.cpu.core.Rows;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorMask;

/** Gradients in polar form, in the Vector API: three loops, each short enough to inline whole. */
final class VectorPolar extends PlainPolar {
  private VectorPolar() {}

  static PlainPolar load() {
    return new VectorPolar();
  }

  @Override
  void gradients(Rows image, int width, float[] magnitudes, float[] angles) {
    tangents(image.data(), image.at(), image.stride(), width, magnitudes, angles);
    arctangents(angles, width);
    unfold(image.data(), image.at(), image.stride(), width, angles);
  }

  private static void tangents(
      float[] pixels, int start, int stride, int width, float[] magnitudes, float[] tangents) {
    FloatVector slope = broadcast(FLOATS, TAN_PI_OVER_8);
    for (int x = 0; x < width; x += LANES) {
      int at = start + x;
      FloatVector dx =
          fromArray(FLOATS, pixels, at + 1).sub(fromArray(FLOATS, pixels, at - 1)).abs();
      FloatVector dy =
          fromArray(FLOATS, pixels, at + stride).sub(fromArray(FLOATS, pixels, at - stride)).abs();
      EXACT.cast(dx.fma(dx, dy.mul(dy)).sqrt().mul(0.5f)).intoArray(magnitudes, x);
      VectorMask<Float> steep = dx.lt(dy);
      FloatVector small = dy.blend(dx, steep);
      FloatVector large = dx.blend(dy, steep).add(TINY);
      EXACT.cast(small.sub(slope.mul(large)).div(slope.fma(small, large))).intoArray(tangents, x);
    }
  }

  private static void arctangents(float[] values, int width) {
    for (int x = 0; x < width; x += LANES) {
      FloatVector t = fromArray(FLOATS, values, x);
      FloatVector s = t.mul(t);
      FloatVector series = s.fma(C13, C11);
      series = s.fma(series, broadcast(FLOATS, C9));
      series = s.fma(series, broadcast(FLOATS, C7));
      series = s.fma(series, broadcast(FLOATS, C5));
      series = s.fma(series, broadcast(FLOATS, C3));
      series = s.fma(series, broadcast(FLOATS, C1));
      EXACT.cast(t.fma(series, broadcast(FLOATS, 0.5f)).abs()).intoArray(values, x);
    }
  }

  /** Reflects each angle from the first octant into that of its gradient. */
  private static void unfold(float[] pixels, int start, int stride, int width, float[] angles) {
    FloatVector zeros = FloatVector.zero(FLOATS);
    FloatVector twos = broadcast(FLOATS, 2f);
    FloatVector fours = broadcast(FLOATS, 4f);
    FloatVector eights = broadcast(FLOATS, 8f);
    for (int x = 0; x < width; x += LANES) {
      int at = start + x;
      FloatVector dx = fromArray(FLOATS, pixels, at + 1).sub(fromArray(FLOATS, pixels, at - 1));
      FloatVector dy =
          fromArray(FLOATS, pixels, at + stride).sub(fromArray(FLOATS, pixels, at - stride));
      FloatVector angle = fromArray(FLOATS, angles, x);
      angle = angle.blend(twos.sub(angle), dx.abs().lt(dy.abs()));
      angle = angle.blend(fours.sub(angle), dx.lt(zeros));
      EXACT.cast(angle.blend(eights.sub(angle), dy.lt(zeros))).intoArray(angles, x);
    }
  }
}
