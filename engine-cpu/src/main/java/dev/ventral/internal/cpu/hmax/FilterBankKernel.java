package dev.ventral.internal.cpu.hmax;

import static dev.ventral.internal.cpu.hmax.PlainLoops.STRIP;

import dev.ventral.engine.Array;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Shape;
import dev.ventral.engine.op.FilterBank;
import dev.ventral.engine.op.Reduction;
import dev.ventral.internal.cpu.core.CpuResources;
import dev.ventral.internal.cpu.core.Rows;
import dev.ventral.internal.cpu.core.Sizes;
import dev.ventral.internal.host.HostKernel;
import java.util.Arrays;
import java.util.List;

/**
 * Patch-normalised filtering by direct sums.
 *
 * <p>Transforms and running sums would be cheaper, but their errors follow the brightest part of
 * the image, and dividing by the norm of a dark patch magnifies them a thousandfold.
 */
final class FilterBankKernel implements HostKernel {
  private static final int ROWS_PER_TASK = 16 * STRIP;

  private final CpuResources cpu;
  private final PlainLoops loops;
  private final List<Taps> scales;
  private final float floor;

  FilterBankKernel(CpuResources cpu, PlainLoops loops, FilterBank op) {
    this.cpu = cpu;
    this.loops = loops;
    scales = op.scales().stream().map(Taps::new).toList();
    floor = op.floor();
  }

  @Override
  public List<Array> run(List<HostArray> inputs, List<Shape> outputs) {
    Array input = inputs.get(0).dense();
    int height = input.shape().extent(0);
    int width = input.shape().extent(1);
    // Whole strips and pairs of vectors read past the last patch, into spare rows and columns.
    Rows image = Rows.zeros(height + STRIP + 1, Sizes.roundUp(width, 2 * cpu.arithmetic().lanes()));
    new Rows(input.data(), 0, width).copyTo(image, height, width);
    float[] squares = image.data().clone();
    for (int i = 0; i < squares.length; i++) {
      squares[i] *= squares[i];
    }
    Array[] responses = new Array[scales.size()];
    cpu.workers()
        .forEach(
            responses.length,
            task -> {
              // Scales usually rise, and ending on the cheapest keeps every thread busy.
              int scale = responses.length - 1 - task;
              responses[scale] =
                  new Scale(scales.get(scale), image, squares, outputs.get(scale)).respond();
            });
    return List.of(responses);
  }

  /** One scale of one image. Patches are counted from the one whose top left is pixel (1, 1). */
  private final class Scale {
    private final Taps taps;
    private final Rows image;
    private final float[] squares;
    private final Array output;
    private final int[] offsets;
    private final int columns;

    Scale(Taps taps, Rows image, float[] squares, Shape shape) {
      this.taps = taps;
      this.image = image.from(1, 1);
      this.squares = squares;
      output = Array.zeros(shape);
      offsets = taps.offsets(image.stride());
      columns = shape.extent(1) - taps.side();
    }

    Array respond() {
      int rows = output.shape().extent(0) - taps.side();
      if (rows > 0 && columns > 0) {
        cpu.workers().forRanges(rows, ROWS_PER_TASK, this::respond);
      }
      return output;
    }

    private void respond(int from, int to) {
      int length = STRIP * image.stride();
      float[][] sums = new float[Taps.GROUP][length];
      float[] gains = new float[length];
      float[] columnSums = new float[Sizes.roundUp(length + taps.side(), cpu.arithmetic().lanes())];
      for (int top = from; top < to; top += STRIP) {
        invertNorms(top, columnSums, gains);
        for (int first = 0; first < taps.filters(); first += Taps.GROUP) {
          loops.filter(image.from(top, 0), columns, offsets, taps.weights(first), sums);
          for (int row = top; row < Math.min(top + STRIP, to); row++) {
            store(sums, gains, (row - top) * image.stride(), row, first);
          }
        }
      }
    }

    /** Sets each patch's gain to the inverse of its norm, or to 0 if the patch is black. */
    private void invertNorms(int top, float[] columnSums, float[] gains) {
      Arrays.fill(columnSums, 0);
      Arrays.fill(gains, 0);
      for (int dy = 0; dy < taps.side(); dy++) {
        loops.combine(Reduction.SUM, squares, image.start(top + dy), columnSums, 0, gains.length);
      }
      for (int dx = 0; dx < taps.side(); dx++) {
        loops.combine(Reduction.SUM, columnSums, dx, gains, 0, gains.length);
      }
      for (int i = 0; i < gains.length; i++) {
        gains[i] = 1 / (float) Math.sqrt(gains[i]);
      }
      float limit = 1 / floor;
      for (int i = 0; i < gains.length; i++) {
        gains[i] = gains[i] < limit ? gains[i] : 0;
      }
    }

    private void store(float[][] sums, float[] gains, int at, int row, int firstFilter) {
      int filters = taps.filters();
      int border = taps.side() / 2 + 1;
      int start = ((row + border) * output.shape().extent(1) + border) * filters;
      float[] out = output.data();
      for (int filter = firstFilter;
          filter < Math.min(firstFilter + Taps.GROUP, filters);
          filter++) {
        float[] sum = sums[filter - firstFilter];
        for (int x = 0; x < columns; x++) {
          out[start + x * filters + filter] = Math.abs(sum[at + x]) * gains[at + x];
        }
      }
    }
  }
}
