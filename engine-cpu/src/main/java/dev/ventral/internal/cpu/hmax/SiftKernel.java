package dev.ventral.internal.cpu.hmax;

import static dev.ventral.engine.op.DenseSift.BINS;
import static dev.ventral.engine.op.DenseSift.CELLS;
import static dev.ventral.engine.op.DenseSift.LENGTH;

import dev.ventral.engine.Array;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Shape;
import dev.ventral.engine.op.DenseSift;
import dev.ventral.internal.cpu.core.Arithmetic;
import dev.ventral.internal.cpu.core.CpuResources;
import dev.ventral.internal.cpu.core.Rows;
import dev.ventral.internal.cpu.core.Sizes;
import dev.ventral.internal.host.HostKernel;
import java.util.Arrays;
import java.util.List;

/** Dense SIFT. Cell weights are separable, so votes are summed along rows once, and then down. */
final class SiftKernel implements HostKernel {
  /** The values of one row of cells. */
  private static final int CELL_ROW = CELLS * BINS;

  /** Neighbouring tasks repeat the rows that they share, so each takes many. */
  private static final int ROWS_PER_TASK = 48;

  private final CpuResources cpu;
  private final DenseSift op;
  private final float[] smoothing;

  /** Along one axis, a pixel of a patch votes in this cell and the next. */
  private final int[] firstCell;

  /** The weights of each pixel's two votes. */
  private final float[] weights;

  SiftKernel(CpuResources cpu, DenseSift op) {
    this.cpu = cpu;
    this.op = op;
    smoothing = op.smoothing();
    firstCell = new int[op.side()];
    weights = new float[2 * op.side()];
    for (int pixel = 0; pixel < op.side(); pixel++) {
      int cell = (int) Math.min(Math.max((pixel + 0.5) * CELLS / op.side() - 0.5, 0), CELLS - 2);
      firstCell[pixel] = cell;
      weights[2 * pixel] = (float) op.cellWeight(cell, pixel);
      weights[2 * pixel + 1] = (float) op.cellWeight(cell + 1, pixel);
    }
  }

  @Override
  public List<Array> run(List<HostArray> inputs, List<Shape> outputs) {
    Array descriptors = Array.zeros(outputs.get(0));
    if (descriptors.shape().size() > 0) {
      Gradients gradients = new Gradients(inputs.get(0).dense(), smoothing);
      int down = descriptors.shape().extent(0);
      cpu.workers()
          .forRanges(
              down,
              Sizes.even(down, ROWS_PER_TASK),
              (from, to) -> describe(gradients, descriptors, from, to));
    }
    return List.of(descriptors);
  }

  private void describe(Gradients gradients, Array descriptors, int from, int to) {
    int across = descriptors.shape().extent(1);
    int length = across * CELL_ROW;
    // The votes of the last few rows of pixels, each at its number modulo the side.
    float[][] votes = new float[op.side()][length];
    float[] cells = new float[CELLS * length];
    int[] bins = new int[gradients.width()];
    float[] shares = new float[2 * gradients.width()];
    int voted = 0;
    for (int row = from; row < to; row++) {
      int top = row * op.stride();
      for (voted = Math.max(voted, top); voted < top + op.side(); voted++) {
        gradients.splitRow(voted, bins, shares);
        voteAlongRow(bins, shares, votes[voted % op.side()]);
      }
      Arrays.fill(cells, 0);
      for (int vote = 0; vote < weights.length; vote++) {
        int cell = firstCell[vote / 2] + vote % 2;
        cpu.arithmetic()
            .addScaled(
                weights[vote],
                votes[(top + vote / 2) % op.side()],
                0,
                cells,
                cell * length,
                length);
      }
      for (int column = 0; column < across; column++) {
        int at = (row * across + column) * LENGTH;
        new Rows(cells, column * CELL_ROW, length)
            .copyTo(new Rows(descriptors.data(), at, CELL_ROW), CELLS, CELL_ROW);
        normalise(descriptors.data(), at);
      }
    }
  }

  private void voteAlongRow(int[] bins, float[] shares, float[] votes) {
    Arrays.fill(votes, 0);
    for (int pixel = 0; pixel < op.side(); pixel++) {
      float near = weights[2 * pixel];
      float far = weights[2 * pixel + 1];
      int x = pixel;
      for (int at = firstCell[pixel] * BINS; at < votes.length; at += CELL_ROW, x += op.stride()) {
        int first = at + bins[x];
        int second = at + ((bins[x] + 1) & (BINS - 1));
        votes[first] += near * shares[2 * x];
        votes[second] += near * shares[2 * x + 1];
        votes[first + BINS] += far * shares[2 * x];
        votes[second + BINS] += far * shares[2 * x + 1];
      }
    }
  }

  private void normalise(float[] values, int at) {
    Arithmetic arithmetic = cpu.arithmetic();
    double norm = Math.sqrt(arithmetic.squares(values, at, LENGTH));
    if (!(norm > op.flatNorm())) {
      Arrays.fill(values, at, at + LENGTH, 0);
      return;
    }
    float clip = (float) (DenseSift.CLIP * norm);
    for (int i = at; i < at + LENGTH; i++) {
      values[i] = Math.min(values[i], clip);
    }
    arithmetic.shiftAndScale(
        values, at, LENGTH, 0, (float) (1 / Math.sqrt(arithmetic.squares(values, at, LENGTH))));
  }
}
