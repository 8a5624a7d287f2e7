package dev.ventral.internal.cpu.hmax;

import static dev.ventral.engine.op.DenseSift.BINS;
import static dev.ventral.engine.op.DenseSift.CELLS;
import static dev.ventral.engine.op.DenseSift.LENGTH;

import dev.ventral.engine.op.DenseSift;
import dev.ventral.internal.cpu.core.Arithmetic;
import java.util.Arrays;

/** Makes a SIFT descriptor from the bins of its cells, in plain Java. */
class PlainDescriptors {
  private final Arithmetic arithmetic;
  final double flatNorm;

  PlainDescriptors(Arithmetic arithmetic, DenseSift op) {
    this.arithmetic = arithmetic;
    flatNorm = op.flatNorm();
  }

  /** Joins the cells, which lie {@code stride} apart, and normalises, clips and normalises them. */
  void write(float[] cells, int from, int stride, float[] out, int at) {
    for (int cell = 0; cell < CELLS * CELLS; cell++) {
      System.arraycopy(cells, from + cell * stride, out, at + cell * BINS, BINS);
    }
    double norm = Math.sqrt(arithmetic.squares(out, at, LENGTH));
    if (!(norm > flatNorm)) {
      Arrays.fill(out, at, at + LENGTH, 0);
      return;
    }
    float clip = (float) (DenseSift.CLIP * norm);
    for (int i = at; i < at + LENGTH; i++) {
      out[i] = Math.min(out[i], clip);
    }
    arithmetic.shiftAndScale(
        out, at, LENGTH, 0, (float) (1 / Math.sqrt(arithmetic.squares(out, at, LENGTH))));
  }
}
