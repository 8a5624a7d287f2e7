package dev.ventral.internal.cpu.hmax;

import static dev.ventral.engine.op.DenseSift.BINS;
import static dev.ventral.engine.op.DenseSift.CELLS;
import static dev.ventral.engine.op.DenseSift.LENGTH;

import dev.ventral.engine.Array;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Shape;
import dev.ventral.engine.op.DenseSift;
import dev.ventral.internal.cpu.core.CpuResources;
import dev.ventral.internal.cpu.core.Rows;
import dev.ventral.internal.cpu.core.Sizes;
import dev.ventral.internal.host.HostKernel;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Dense SIFT. Cell weights are separable, so votes are summed along rows once, and then down.
 *
 * <p>A row's votes are sorted by column modulo the stride. The same pixel of every patch in the row
 * is then one run, so both sums are of whole vectors.
 */
final class SiftKernel implements HostKernel {
  /** Neighbouring tasks repeat the rows that they share, so each takes many. */
  private static final int ROWS_PER_TASK = 48;

  private final CpuResources cpu;
  private final DenseSift op;
  private final PlainPolar polar;
  private final PlainDescriptors writer;
  private final float[] smoothing;

  /** Along one axis, the first pixel of a patch that votes in each cell. */
  private final int[] firstPixels = new int[CELLS];

  /** The weights of that pixel and those after it. */
  private final float[][] weights = new float[CELLS][];

  SiftKernel(CpuResources cpu, DenseSift op) {
    this.cpu = cpu;
    this.op = op;
    polar = cpu.arithmetic().lanes() > 1 ? VectorPolar.load() : new PlainPolar();
    writer =
        cpu.arithmetic().lanes() >= BINS
            ? VectorDescriptors.load(cpu.arithmetic(), op)
            : new PlainDescriptors(cpu.arithmetic(), op);
    smoothing = op.smoothing();
    for (int cell = 0; cell < CELLS; cell++) {
      int own = cell;
      int[] pixels =
          IntStream.range(0, op.side()).filter(pixel -> op.cellWeight(own, pixel) > 0).toArray();
      firstPixels[cell] = pixels[0];
      weights[cell] = new float[pixels.length];
      for (int i = 0; i < pixels.length; i++) {
        weights[cell][i] = (float) op.cellWeight(cell, pixels[i]);
      }
    }
  }

  @Override
  public List<Array> run(List<HostArray> inputs, List<Shape> outputs) {
    Array descriptors = Array.zeros(outputs.get(0));
    if (descriptors.shape().size() > 0) {
      try (Gradients gradients = new Gradients(cpu, polar, inputs.get(0).dense(), smoothing)) {
        int down = descriptors.shape().extent(0);
        cpu.workers()
            .forRanges(
                down,
                Sizes.even(down, ROWS_PER_TASK),
                (from, to) -> new Strip(gradients, descriptors).describe(from, to));
      }
    }
    return List.of(descriptors);
  }

  /** One task's work on some rows of descriptors. */
  private final class Strip {
    private final Gradients gradients;
    private final Array descriptors;
    private final int across;

    /** The bins of one cell of every patch in a row, in whole panels. */
    private final int run;

    private final float[] magnitudes;
    private final float[] angles;
    private final float[] votes;

    /** Where each pixel's bins lie among the votes. */
    private final int[] slots;

    private final int[][] slotsOfCells = new int[CELLS][];
    private final int[] rowOffsets = new int[op.side()];

    /** A run for each column of cells, for the last few rows of pixels, modulo the side. */
    private final Rows rowSums;

    /** A run for each cell, and one more for the last vector to run into. */
    private final Rows cells;

    Strip(Gradients gradients, Array descriptors) {
      this.gradients = gradients;
      this.descriptors = descriptors;
      across = descriptors.shape().extent(1);
      run = Sizes.roundUp(across * BINS, cpu.arithmetic().panelWidth());
      magnitudes = new float[gradients.rowLength()];
      angles = new float[gradients.rowLength()];

      int stride = op.stride();
      slots = new int[(across - 1) * stride + op.side()];
      int phase = Sizes.pieces(slots.length, stride) * BINS;
      Arrays.setAll(slots, x -> Rows.ALIGNED + x % stride * phase + x / stride * BINS);
      votes = new float[Rows.ALIGNED + Math.min(stride, slots.length) * phase + run];
      Arrays.setAll(
          slotsOfCells,
          cell ->
              Arrays.copyOfRange(
                  slots, firstPixels[cell], firstPixels[cell] + weights[cell].length));
      rowSums = Rows.scratch(cpu.buffers(), op.side(), CELLS * run);
      cells = Rows.scratch(cpu.buffers(), CELLS * CELLS + 1, run);
    }

    void describe(int from, int to) {
      int voted = 0;
      for (int row = from; row < to; row++) {
        int top = row * op.stride();
        for (voted = Math.max(voted, top); voted < top + op.side(); voted++) {
          vote(voted);
          sumAcross(rowSums.from(voted % op.side(), 0));
        }
        sumDown(top);
        for (int column = 0; column < across; column++) {
          int at = (row * across + column) * LENGTH;
          writer.write(cells.data(), cells.at() + column * BINS, run, descriptors.data(), at);
        }
      }
      cpu.buffers().give(rowSums.data(), cells.data());
    }

    /** Splits each gradient's magnitude between the two nearest bins. */
    private void vote(int y) {
      gradients.readRow(y, magnitudes, angles);
      Arrays.fill(votes, 0);
      for (int x = 0; x < slots.length; x++) {
        int bin = (int) angles[x];
        float further = magnitudes[x] * (angles[x] - bin);
        votes[slots[x] + (bin & (BINS - 1))] = magnitudes[x] - further;
        votes[slots[x] + ((bin + 1) & (BINS - 1))] = further;
      }
    }

    private void sumAcross(Rows sums) {
      for (int cell = 0; cell < CELLS; cell++) {
        WeightedRuns.sum(
            cpu.arithmetic(),
            slotsOfCells[cell],
            weights[cell],
            votes,
            sums.from(0, cell * run),
            run);
      }
    }

    private void sumDown(int top) {
      for (int cell = 0; cell < CELLS; cell++) {
        for (int i = 0; i < weights[cell].length; i++) {
          rowOffsets[i] = rowSums.start((top + firstPixels[cell] + i) % op.side());
        }
        WeightedRuns.sum(
            cpu.arithmetic(),
            rowOffsets,
            weights[cell],
            rowSums.data(),
            cells.from(cell * CELLS, 0),
            CELLS * run);
      }
    }
  }
}
