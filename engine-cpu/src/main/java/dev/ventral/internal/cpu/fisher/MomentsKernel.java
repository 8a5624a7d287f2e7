package dev.ventral.internal.cpu.fisher;

import static dev.ventral.internal.cpu.core.Arithmetic.TILE_ROWS;

import dev.ventral.engine.Array;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Shape;
import dev.ventral.engine.op.GaussianMixture;
import dev.ventral.internal.cpu.core.Arithmetic;
import dev.ventral.internal.cpu.core.CpuResources;
import dev.ventral.internal.cpu.core.LeftFactors;
import dev.ventral.internal.cpu.core.Panels;
import dev.ventral.internal.cpu.core.Rows;
import dev.ventral.internal.cpu.core.Sizes;
import dev.ventral.internal.host.HostKernel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A mixture's moments, as two products for each block of points: their powers (x, x², 1) with the
 * Gaussians give the shares, and with the shares give the moments. The shares never leave the
 * cache, and the Gaussians lie along the vectors in both products.
 */
final class MomentsKernel implements HostKernel {
  /** The most points in a block. */
  static final int BLOCK = 128;

  private static final int LEAST_BLOCKS_PER_TASK = 4;

  /** Each task has sums of its own, so their number and their size in all are bounded. */
  private static final int MOST_TASKS = 64;

  private static final int MOST_SUMS = 1 << 24;

  private final CpuResources cpu;
  private final PlainLoops loops;
  private final GaussianMixture mixture;
  private final Panels logShares;

  /** The powers of a point, with the extra rows that products need. */
  private final int paddedPowers;

  /** Some neighbouring rows of one input. */
  record Block(Array input, int first, int count) {}

  /** Makes points of a block's rows. */
  interface Embedding {
    /** Sets the start of a row of {@code points} for each, and may spoil a panel's width more. */
    void embed(Block block, Rows points);
  }

  MomentsKernel(CpuResources cpu, PlainLoops loops, GaussianMixture mixture) {
    this.cpu = cpu;
    this.loops = loops;
    this.mixture = mixture;
    logShares = new Panels(cpu, mixture.logShares());
    paddedPowers = Sizes.roundUp(mixture.powers(), TILE_ROWS);
  }

  @Override
  public List<Array> run(List<HostArray> inputs, List<Shape> outputs) {
    Array moments = Array.zeros(outputs.get(0));
    sum(
        inputs,
        (block, points) ->
            Rows.of(block.input())
                .from(block.first(), 0)
                .copyTo(points, block.count(), mixture.length()),
        Rows.of(moments));
    return List.of(moments);
  }

  @Override
  public long bytes() {
    return (long) Float.BYTES * logShares.columns() * mixture.powers();
  }

  /** Sets {@code moments [components, powers]}. Tasks follow from the shapes, and add in order. */
  void sum(List<HostArray> inputs, Embedding embedding, Rows moments) {
    List<Block> blocks = blocks(inputs);
    int size = paddedPowers * logShares.columns();
    int mostTasks = Math.min(MOST_TASKS, Math.max(1, MOST_SUMS / size));
    int perTask = Math.max(LEAST_BLOCKS_PER_TASK, Sizes.pieces(blocks.size(), mostTasks));
    Rows[] sums = new Rows[Math.max(1, Sizes.pieces(blocks.size(), perTask))];
    cpu.workers()
        .forEach(
            sums.length,
            task -> {
              int end = Math.min(blocks.size(), (task + 1) * perTask);
              sums[task] = transposedMoments(blocks.subList(task * perTask, end), embedding);
            });
    Rows total = sums[0];
    for (int task = 1; task < sums.length; task++) {
      cpu.arithmetic()
          .addScaled(1, sums[task].data(), sums[task].at(), total.data(), total.at(), size);
      cpu.buffers().give(sums[task].data());
    }
    total.transposeTo(moments, mixture.powers(), mixture.components());
    cpu.buffers().give(total.data());
  }

  private static List<Block> blocks(List<HostArray> inputs) {
    List<Block> blocks = new ArrayList<>();
    for (HostArray input : inputs) {
      Array dense = input.dense();
      int rows = dense.shape().rows();
      int step = Sizes.roundUp(Sizes.even(rows, BLOCK), TILE_ROWS);
      for (int first = 0; first < rows; first += step) {
        blocks.add(new Block(dense, first, Math.min(step, rows - first)));
      }
    }
    return blocks;
  }

  /** Returns scratch rows {@code [powers, components]}. */
  private Rows transposedMoments(List<Block> blocks, Embedding embedding) {
    Arithmetic arithmetic = cpu.arithmetic();
    int width = arithmetic.panelWidth();
    Rows sums = Rows.scratch(cpu.buffers(), paddedPowers, logShares.columns());
    Rows points = Rows.scratch(cpu.buffers(), BLOCK, paddedPowers + width);

    Rows densities = Rows.scratch(cpu.buffers(), BLOCK, logShares.columns());
    Rows panel = Rows.scratch(cpu.buffers(), BLOCK, width);
    Arrays.fill(sums.data(), sums.at(), sums.start(paddedPowers), 0);
    for (Block block : blocks) {
      int count = block.count();
      embedding.embed(block, points);
      for (int row = 0; row < count; row++) {
        appendPowers(points.data(), points.start(row));
      }
      logShares.multiply(points, count, densities);
      for (int row = 0; row < count; row++) {
        // A point has fewer powers than shares, so they are what is divided by the total.
        float scale = (float) (1 / exponentiate(densities.data(), densities.start(row)));
        arithmetic.shiftAndScale(points.data(), points.start(row), mixture.powers(), 0, scale);
      }
      try (LeftFactors powers = LeftFactors.copyOf(cpu, points, true, mixture.powers(), count)) {
        for (int first = 0; first < logShares.columns(); first += width) {
          densities.from(0, first).copyTo(panel, count, width);
          powers.multiply(0, panel, sums.from(0, first), true);
        }
      }
    }
    cpu.buffers().give(points.data(), densities.data(), panel.data());
    return sums;
  }

  private void appendPowers(float[] point, int at) {
    int length = mixture.length();
    for (int i = at; i < at + length; i++) {
      point[i + length] = point[i] * point[i];
    }
    point[at + 2 * length] = 1;
  }

  /**
   * Turns a point's log shares into densities, the largest of which is 1, and returns their sum.
   */
  private double exponentiate(float[] logs, int at) {
    int count = mixture.components();
    float largest = loops.largest(logs, at, count);
    loops.shiftAndFloor(logs, at, count, -largest, GaussianMixture.LEAST_EXPONENT);
    // Running on into the padding, which is zeros, spares a slow scalar tail.
    cpu.arithmetic().exp(logs, logs, at, at + Sizes.roundUp(count, cpu.arithmetic().lanes()));
    return cpu.arithmetic().sum(logs, at, count);
  }
}
