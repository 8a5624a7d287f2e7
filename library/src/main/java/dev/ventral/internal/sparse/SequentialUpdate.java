package dev.ventral.internal.sparse;

import dev.ventral.engine.Array;
import dev.ventral.engine.SparseArray;
import dev.ventral.engine.Tensor;
import dev.ventral.internal.io.HeapBudget;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Improves one atom after another, on the host, as Bo, Ren and Fox (2013) do.
 *
 * <p>Each atom is refitted to the residuals R of the samples that use it, with its own part
 * restored. It starts from b = Rᵀx, descends on the coherence penalty, and its coefficients become
 * x = Rd.
 */
final class SequentialUpdate implements AtomUpdate {
  private static final int PENALTY_STEPS = 5;

  private final List<List<Use>> usesByAtom;

  /** One sample's use of an atom. Samples share their residual between all their uses. */
  private static final class Use {
    final float[] residual;
    final float weight;

    Use(float[] residual, float weight) {
      this.residual = residual;
      this.weight = weight;
    }
  }

  SequentialUpdate(int atoms) {
    this.usesByAtom = Stream.<List<Use>>generate(ArrayList::new).limit(atoms).toList();
  }

  /** Refuses samples that the heap cannot hold beside their residuals. */
  static void requireHeap(SampleRows samples) {
    HeapBudget.require(
        2 * (4L * samples.length() + 128) * samples.count(),
        "unlike the parallel update, the sequential update of %d signals"
            .formatted(samples.count()));
  }

  @Override
  public void observe(Tensor signals, Tensor codes) {
    Array rows = signals.read(0);
    SparseArray sparse = codes.readSparse(0);
    for (int row = 0; row < rows.shape().rows(); row++) {
      float[] residual = rows.row(row);
      for (int entry = sparse.starts()[row]; entry < sparse.starts()[row + 1]; entry++) {
        usesByAtom.get(sparse.columns()[entry]).add(new Use(residual, sparse.values()[entry]));
      }
    }
  }

  @Override
  public Tensor improve(AtomSet current, CodingPass pass, double penalty) {
    Array start = current.atoms().read(0);
    float[][] atoms =
        IntStream.range(0, usesByAtom.size()).mapToObj(start::row).toArray(float[][]::new);
    for (int m = 0; m < atoms.length; m++) {
      for (Use use : usesByAtom.get(m)) {
        add(use.residual, -use.weight, atoms[m]);
      }
    }
    for (int m = 0; m < atoms.length; m++) {
      float[] b = new float[atoms[m].length];
      for (Use use : usesByAtom.get(m)) {
        add(use.residual, use.weight, atoms[m]);
        add(b, use.weight, use.residual);
      }
      if (dot(b, b) > 0) {
        atoms[m] = refit(atoms, m, b, penalty);
      }
      for (Use use : usesByAtom.get(m)) {
        add(use.residual, -dot(use.residual, atoms[m]), atoms[m]);
      }
    }
    // The residuals must go before the next pass makes its own.
    usesByAtom.forEach(List::clear);
    return current.scope().upload(Array.ofRows(atoms));
  }

  private static float[] refit(float[][] atoms, int m, float[] b, double penalty) {
    float[] d = unit(b);
    double step = 1 / (Math.sqrt(dot(b, b)) + penalty * atoms.length);
    for (int i = 0; penalty > 0 && i < PENALTY_STEPS; i++) {
      float[] g = b.clone();
      for (int j = 0; j < atoms.length; j++) {
        if (j != m) {
          add(g, -penalty * Math.signum(dot(atoms[j], d)), atoms[j]);
        }
      }
      add(g, -dot(g, d), d);
      add(d, step, g);
      d = unit(d);
    }
    return d;
  }

  private static float[] unit(float[] x) {
    return Atoms.unit(Array.ofRows(x)).data();
  }

  private static void add(float[] sum, double factor, float[] x) {
    float scale = (float) factor;
    for (int i = 0; i < sum.length; i++) {
      sum[i] += scale * x[i];
    }
  }

  private static double dot(float[] x, float[] y) {
    double sum = 0;
    for (int i = 0; i < x.length; i++) {
      sum += (double) x[i] * y[i];
    }
    return sum;
  }
}
