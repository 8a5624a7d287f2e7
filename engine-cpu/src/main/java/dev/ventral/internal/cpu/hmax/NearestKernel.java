package dev.ventral.internal.cpu.hmax;

import dev.ventral.engine.Array;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Shape;
import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.Correlate;
import dev.ventral.engine.op.Nearest;
import dev.ventral.engine.op.Reduction;
import dev.ventral.internal.cpu.core.CpuResources;
import dev.ventral.internal.cpu.window.Correlator;
import dev.ventral.internal.cpu.window.Route;
import dev.ventral.internal.host.HostKernel;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Each prototype's nearest window. Both metrics come down to the least <i>score</i> e − 2⟨w, p⟩,
 * where e is ‖w‖² for the Euclidean one and 0 for the inner product. No score is stored.
 */
final class NearestKernel implements HostKernel {
  /** A squared distance below this share of ‖p‖² has lost too many digits to cancellation. */
  private static final double CANCELLED = 1e-4;

  private final PlainLoops loops;
  private final Nearest op;
  private final boolean euclidean;
  private final double[] energies;
  private final Correlator direct;
  private final @Nullable SpectralSearch spectral;

  NearestKernel(CpuResources cpu, PlainLoops loops, Nearest op) {
    this.loops = loops;
    this.op = op;
    euclidean = op.metric() == Nearest.Metric.EUCLIDEAN;
    Array prototypes = op.prototypes();
    int length = prototypes.shape().columns();
    energies = new double[prototypes.shape().rows()];
    Arrays.setAll(energies, p -> cpu.arithmetic().squares(prototypes.data(), p * length, length));
    direct =
        new Correlator(
            cpu, new Correlate(prototypes, op.window(), Conditioning.NONE), Route::suiting);
    spectral =
        cpu.arithmetic().lanes() > 1 && RowTile.suits(op) ? new SpectralSearch(cpu, op) : null;
  }

  @Override
  public List<Array> run(List<HostArray> inputs, List<Shape> outputs) {
    List<HostArray> searched = inputs.stream().filter(input -> windows(input) > 0).toList();
    float[] scores =
        searched.isEmpty()
            ? new float[energies.length]
            : spectral != null ? spectral.leastScores(searched) : leastScores(searched);
    for (int p = 0; p < scores.length; p++) {
      scores[p] = (float) (euclidean ? distance(scores[p], p, searched) : 1 + scores[p] / 2);
    }
    return List.of(Array.of(outputs.get(0), scores));
  }

  @Override
  public long bytes() {
    return spectral != null ? spectral.bytes() : direct.bytes();
  }

  private int windows(HostArray input) {
    return op.window().over(input.shape()).rows();
  }

  private double distance(float score, int prototype, List<HostArray> inputs) {
    double squared = Math.max(score + energies[prototype], 0);
    double cancelled = CANCELLED * energies[prototype];
    if (squared < cancelled) {
      squared =
          new CloseMatch(op.window(), op.prototypes().row(prototype))
              .squaredDistance(inputs, 2 * cancelled);
    }
    return Math.sqrt(squared);
  }

  private float[] leastScores(List<HostArray> inputs) {
    float[] least = unbeaten();
    AtomicLong unseen = new AtomicLong(inputs.stream().mapToLong(this::windows).sum());
    for (HostArray input : inputs) {
      direct.run(
          input,
          block -> {
            float[] ofBlock = unbeaten();
            for (int i = 0; i < block.count(); i++) {
              loops.lower(
                  ofBlock,
                  euclidean ? (float) block.energy(i) : 0,
                  block.data(),
                  block.start(i),
                  0);
            }
            unseen.addAndGet(-block.count());
            // A minimum never rounds, so the order in which threads arrive changes nothing.
            synchronized (least) {
              loops.combine(Reduction.MIN, ofBlock, 0, least, 0, least.length);
            }
          });
    }
    if (unseen.get() > 0) {
      // The windows that were left out hold only zeros, and so score 0.
      loops.combine(Reduction.MIN, new float[least.length], 0, least, 0, least.length);
    }
    return least;
  }

  private float[] unbeaten() {
    float[] scores = new float[energies.length];
    Arrays.fill(scores, Float.POSITIVE_INFINITY);
    return scores;
  }
}
